/** The filters that every imager has a letter for, and how their names are spelt. */
const SPELLINGS = {
  L: "l|lum|lumi|luminance|luminosity|clear",
  R: "r|red",
  G: "g|green",
  B: "b|blue",
  Ha: "h|h[ -]?(?:a|α|alpha|alfa)|hydrogen(?:[ -]?alpha)?",
  OIII: "o|o[ -]?(?:iii|3|111)|oxygen(?:[ -]?(?:iii|3))?",
  SII: "s|s[ -]?(?:ii|2|11)|sul(?:ph|f)ur(?:[ -]?(?:ii|2))?",
};

export type FilterRole = keyof typeof SPELLINGS;

const ROLES = Object.entries(SPELLINGS).map(([role, spelling]) => ({
  role: role as FilterRole,
  whole: new RegExp(`^(?:${spelling})$`, "i"),
}));

const SET = "(?:ha)?l?rgb|lha?rgb|sho|hso|hoo|haoiii|hao3";
const BANDWIDTH = String.raw`[ _-]?\(?\d+(?:\.\d+)?\s?nm\)?`;
const MAKERS =
  /\b(?:zwo|baader|chroma|antlia|astrodon|astronomik|optolong|svbony|askar|qhy|filter|pro(?<!l[ -]?pro)|\d+(?:\.\d+)?\s?(?:mm|"))(?![a-z])/gi;

/** `Ha` for `H-alpha 3nm` or `Baader Ha`; undefined for a filter that is none of the seven. */
export function filterRole(name: string): FilterRole | undefined {
  const core = name
    .replaceAll("_", " ")
    .replace(new RegExp(BANDWIDTH, "gi"), " ")
    .replace(MAKERS, " ")
    .replace(/[[\]()]|\s\d+\.\d+$|\s[4-9]$/g, " ")
    .replace(/^[\s-]+|[\s-]+$/g, "");
  return ROLES.find(({ whole }) => whole.test(core))?.role;
}

/** The filters of a set such as `LRGB` or `SHO`; any other name stands for itself. */
export function filterSet(name: string): string[] {
  if (!new RegExp(`^(?:${SET})$`, "i").test(name)) return [name];
  return [...new Set(name.match(/ha|oiii|o3|[lrgbsho]/gi)?.flatMap((letter) => filterRole(letter) ?? []))];
}

/** Matches one filter, or one set of them, as typed. */
export function filterPattern(profileFilters: readonly string[]): string {
  const own = profileFilters
    .filter((name) => /\p{L}/u.test(name))
    .toSorted((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[ _-]/g, "[ _-]?"));
  // Longer spellings first, or "H alpha" would end after its H.
  const usual = Object.values(SPELLINGS).flatMap((spelling) => spelling.split(/\|(?![^(]*\))/).reverse());
  const name = `(?:${[...own.filter((text) => text.length > 2), SET, ...usual, ...own].join("|")})`;
  return String.raw`${name}(?:${BANDWIDTH})?(?![a-z\d']|-[a-z])`;
}

/** The profile's filters that a typed name can mean. More than one is ambiguous. */
export function matchFilter(typed: string, profileFilters: readonly string[]): string[] {
  const squash = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const role = filterRole(typed);
  const bandwidth = (name: string): string | undefined => /([\d.]+)\s?nm/i.exec(name)?.[1];
  const tests = [
    (name: string) => name === typed,
    (name: string) => squash(name) === squash(typed),
    (name: string) => role && filterRole(name) === role && bandwidth(typed) && bandwidth(name) === bandwidth(typed),
    (name: string) => role && filterRole(name) === role,
    (name: string) => !role && squash(typed).length >= 4 && squash(name).includes(squash(typed)),
  ];
  return tests.map((test) => profileFilters.filter(test)).find((names) => names.length > 0) ?? [];
}
