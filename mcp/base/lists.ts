import { groupBy } from "es-toolkit";

/** The item at an index that the caller knows to exist. A mistake fails here, and not later as an undefined. */
export function itemAt<T>(list: readonly T[], index: number): T {
  const item = list.at(index);
  if (item === undefined) throw new RangeError(`There is no item ${index} in a list of ${list.length}.`);
  return item;
}

/** In the order of first appearance, which an object's keys would not keep for a name that is a number. */
export const groupsInOrder = <T>(items: T[], keyOf: (item: T) => string): T[][] =>
  Object.values(groupBy(items, (item) => ` ${keyOf(item)}`));
