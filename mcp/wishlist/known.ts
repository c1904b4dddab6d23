import { type CatalogueObject, exactMatches } from "../sky/catalogue.ts";

const MOST_REMEMBERED = 10_000;
const remembered = new Map<string, CatalogueObject[]>();

/** Finding where a name ends looks the same words up many times, at every reading of the list, and a miss is slow. */
export function objectsNamed(name: string): CatalogueObject[] {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const matches = remembered.get(name) ?? exactMatches(name);
  remembered.set(name, matches);
  return matches;
}
