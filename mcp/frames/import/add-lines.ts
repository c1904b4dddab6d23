import { join } from "node:path";
import { lookUp } from "../../sky/catalogue.ts";
import { editedText, editList, openList } from "../../wishlist/edit.ts";
import { parseWishlist } from "../../wishlist/index.ts";
import { printFilterSettings, printWish } from "../../wishlist/print.ts";
import type { Wish } from "../../wishlist/types.ts";
import { separationDeg } from "./counters.ts";
import type { Imported } from "./index.ts";

const SAME_TARGET_DEG = 0.1;

const bare = (name: string): string => name.toLowerCase().replace(/[\s_'"-]/g, "");

/** Adds the targets and filters that the wishlist lacks, and returns how many lines that made. */
export function addLines(projectDir: string, wishlist: string, { targets, filters }: Imported): number {
  let file = openList(join(projectDir, wishlist));
  const filterNames = targets.flatMap(({ goals }) => goals.flatMap(({ exposure }) => exposure.filter ?? []));
  const listed = parseWishlist(file.text, [...new Set(filterNames)]);
  const places = listed.wishes.flatMap(({ target }) => target.at ?? lookUp(target.name).object ?? []);
  const isListed = ({ target: { name, at } }: Wish): boolean =>
    listed.wishes.some(({ target }) => bare(target.name) === bare(name)) ||
    places.some((place) => at && separationDeg(at, place) <= SAME_TARGET_DEG);
  const lines = targets.filter(({ wish }) => !isListed(wish)).map(({ wish }) => printWish(wish));
  // A filter's limit would also change the targets that are there already, so it comes only with new ones.
  const settings = filters
    .filter(({ name }) => lines.length > 0 && !listed.filters.some((other) => bare(other.name) === bare(name)))
    .map(printFilterSettings);

  const edits = [
    { add: lines, under: "Targets" as const },
    { add: settings, under: "Filters" as const },
  ].filter(({ add }) => add.length > 0);
  // Tried first, so that the file gets both edits or neither.
  edits.reduce(editedText, file.text);
  for (const edit of edits) file = editList(file, edit);
  return lines.length + settings.length;
}
