// What a filter is, going by its name as people and makers write it.

/** The filters that every imager has a letter for, and how their names are spelt. */
export const FILTER_SPELLINGS = {
  L: "l|lum|lumi|luma|luminance|luminosity|clear",
  R: "r|red",
  G: "g|green",
  B: "b|blue",
  Ha: "h|h[ -]?(?:a|α|alpha|alfa)|hydrogen(?:[ -]?alpha)?",
  OIII: "o|o[ -]?(?:iii|3|111)|oxygen(?:[ -]?(?:iii|3))?",
  SII: "s|s[ -]?(?:ii|2|11)|sul(?:ph|f)ur(?:[ -]?(?:ii|2))?",
};

export type FilterRole = keyof typeof FILTER_SPELLINGS;

const ROLES = Object.entries(FILTER_SPELLINGS).map(([role, spelling]) => ({
  role: role as FilterRole,
  word: new RegExp(`(?<=^| )(?:${spelling})(?= |$)`),
}));

const LONGEST_NAME = 100;
const SLOT = /^(?:(?:slot|pos|position|filter|f) ?#?\d{1,2}(?!\d)|#?\d{1,2}(?![\d.,]*(?: ?nm| ?mm|")))/;
const BANDWIDTH = /(\d+(?:[.,]\d+)?) ?nm/;
const MEASURES = /\d+(?:[.,]\d+)? ?(?:nm|mm|"|in\b)|\bf\/\d\S*|\b[a-z][ -]?series\b/g;
const MAKERS = /zwo|baader|chroma|antlia|astrodon|astronomik|optolong|svbony|askar|qhy|\bv[ -]?pro\b/g;
/** Beside one of these, a letter or a line's name is part of another filter's name. */
const OTHER_KINDS =
  /\bl ?(?:pro|e[a-z]+|ultimate|quad|para|synergy|qef)\b|\bh ?(?:b|β|beta)\b|\bn ?(?:ii|2)\b|du(?:al|o)|tri ?band|quad|bessel|johnson|cousins|sloan|sdss|photometric|continuum|pass|infra|\bir\b(?! ?(?:cut|block))|['′]/;

/** `Ha` for `H-alpha 3nm`, `5-Ha` or `Astronomik MaxFR Ha 6nm`; undefined for a filter that is none of the seven. */
export function filterRole(name: string): FilterRole | undefined {
  const words = name
    .slice(0, LONGEST_NAME)
    .toLowerCase()
    .replaceAll("_", " ")
    .trim()
    .replace(SLOT, " ")
    .replace(MEASURES, " ")
    .replace(MAKERS, " ")
    .replace(/[^\p{L}\p{N}'′]+/gu, " ")
    .trim();
  if (OTHER_KINDS.test(words)) return undefined;
  const [found, rival] = ROLES.filter(({ word }) => word.test(words));
  return rival ? undefined : found?.role;
}

const squash = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const bandwidthNm = (name: string): number => Number(BANDWIDTH.exec(name.toLowerCase())?.[1]?.replace(",", "."));

/** The filters that a typed name can mean, by the closest kind of likeness that finds any. Several are ambiguous. */
export function matchFilters<Filter>(
  typed: string,
  filters: readonly Filter[],
  nameOf: (filter: Filter) => string,
): Filter[] {
  const role = filterRole(typed);
  const widthNm = bandwidthNm(typed);
  const likenesses = [
    (name: string) => name === typed,
    (name: string) => name.trim() === typed.trim(),
    (name: string) => squash(name) === squash(typed),
    (name: string) => role && filterRole(name) === role && bandwidthNm(name) === widthNm,
    // `Ha 3nm` is not `Ha 7nm`.
    (name: string) => role && filterRole(name) === role && !(widthNm && bandwidthNm(name)),
    (name: string) => !role && squash(typed).length >= 4 && squash(name).includes(squash(typed)),
  ];
  return (
    likenesses.map((isLike) => filters.filter((filter) => isLike(nameOf(filter)))).find((found) => found.length > 0) ??
    []
  );
}
