// SkySafari's observing lists, which name each object in every catalogue that holds it.
import { exactMatches } from "../sky/catalogue.ts";
import { plainText } from "./markdown.ts";
import { checkTargetCount, emptyWishlist, type Wishlist } from "./types.ts";

/** Undefined if the text is not such a list. */
export function readSkyList(text: string): Wishlist | undefined {
  if (!/^\s*SkySafariObservingListVersion\s*=/i.test(text.slice(0, 200))) return undefined;
  const objects: { line: number; numbers: string[]; names: string[] }[] = [];
  for (const [index, raw] of text.split(/\r*\n|\r/).entries()) {
    const [key = "", value = ""] = plainText(raw.slice(0, 200))
      .split("=", 2)
      .map((part) => part.trim());
    if (/^SkyObject$/i.test(key)) checkTargetCount(objects.push({ line: index + 1, numbers: [], names: [] }));
    else if (value && /^CatalogNumber$/i.test(key)) objects.at(-1)?.numbers.push(value);
    else if (value && /^CommonName$/i.test(key)) objects.at(-1)?.names.push(value);
  }
  const wishes = objects.map(({ line, numbers, names }) => {
    // A common name may be another object's here, so it serves only where there is no number.
    const given = numbers.length > 0 ? numbers : names;
    const name = given.find((each) => exactMatches(each).length === 1) ?? given[0] ?? "";
    return { line, text: name, target: { name }, goals: [] };
  });
  return { ...emptyWishlist(), wishes };
}
