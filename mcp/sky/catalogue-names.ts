// How the many ways of typing a name come down to one key.

/** In Unicode's order, which has both forms of sigma. */
const GREEK = (
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon " +
  "phi chi psi omega"
).split(" ");

/** Each catalogue's printed prefix, and how people type it. */
const PREFIXES: [prefix: string, typed: string][] = [
  ["M ", "m|messier"],
  ["NGC ", "ngc"],
  ["IC ", "ic"],
  ["C ", "c|caldwell|cal"],
  ["Sh2-", "(?:sh|sharpless) ?(?:2|ii) |sh2|sh|sharpless"],
  ["B ", "b|barnard"],
  ["LDN ", "ldn"],
  ["LBN ", "lbn"],
  ["vdB ", "vdb"],
  ["RCW ", "rcw"],
  ["Cr ", "cr|collinder"],
  ["Mel ", "mel|melotte"],
  ["PGC ", "pgc"],
  ["UGC ", "ugc"],
];

/** In these, a letter that stands apart is no part of the number: `Arp 273 B` asks for a filter. */
const FURTHER_PREFIXES: typeof PREFIXES = [
  ["Abell ", "abell"],
  ["ACO ", "aco"],
  ["ACO S", "(?:aco|abell) ?s"],
  ["Arp ", "arp"],
  ["HCG ", "hcg|hickson(?: compact group)?"],
  ["Ced ", "ced|cederblad"],
  ["Gum ", "gum"],
  ["DWB ", "dwb"],
  ["vdBH ", "vdbh"],
  ["Tr ", "tr|trumpler"],
  ["Stock ", "stock"],
  ["Pal ", "pal|palomar"],
  ["Berkeley ", "berkeley|berk"],
  ["King ", "king"],
  ["Ou ", "ou|outters"],
  ["StDr ", "stdr|strottner drechsler"],
  ["Mul ", "mul"],
  ["LDu ", "ldu"],
  ["WR ", "wr|wolf rayet"],
  ["HD ", "hd"],
  ["HIP ", "hip"],
];

const DESIGNATIONS = [
  ...PREFIXES.map(([prefix, typed]) => ({ prefix, pattern: new RegExp(`^(?:${typed}) ?0*(\\d+) ?([a-f])?$`) })),
  ...FURTHER_PREFIXES.map(([prefix, typed]) => ({ prefix, pattern: new RegExp(`^(?:${typed}) ?0*(\\d+)([a-z])?$`) })),
];

const ANY_PREFIX = new RegExp(`^(?:${[...PREFIXES, ...FURTHER_PREFIXES].map(([, typed]) => typed).join("|")}) ?\\d`);

// These numbers are galactic coordinates. Their sign matters, and people leave out their leading zeros.
const GALACTIC = /^(pk|pn ?g|(?:snr ?)?g|snr) ?(\d{1,3})(\.\d)? ?([+\-−–]) ?(\d{1,2})[. ](\d{1,2})$/;

function galacticDesignation(name: string): string | undefined {
  const [, typed, longitude = "", tenths = "", sign, latitude = "", last] =
    GALACTIC.exec(name.trim().toLowerCase()) ?? [];
  if (!typed) return undefined;
  const prefix = typed === "pk" ? "PK " : typed.startsWith("pn") ? "PN G" : "SNR G";
  return `${prefix}${longitude.padStart(3, "0")}${tenths}${sign === "+" ? "+" : "-"}${latitude.padStart(2, "0")}.${Number(last)}`;
}

export type Family = "nebula" | "galaxy" | "cluster";

const FAMILY_WORDS = new Map<string, Family>([
  ["nebula", "nebula"],
  ["nebulae", "nebula"],
  ["neb", "nebula"],
  ["galaxy", "galaxy"],
  ["galaxies", "galaxy"],
  ["cluster", "cluster"],
]);

const splitAnyText = (name: string): string[] =>
  name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[α-ω]/g, (letter) => GREEK[letter.charCodeAt(0) - "α".charCodeAt(0)] ?? letter)
    .replace(/['’‘`]/g, "")
    .replace(/&/g, " and ")
    .split(/[^\p{L}\p{N}]+/u);

/** Lower-case words without accents, punctuation, possessives or a leading "the". */
export function nameWords(name: string): string[] {
  // A long list looks up many thousands of names, and nearly all are plain.
  const isPlain = /^[A-Za-z0-9 .=+-]*$/.test(name);
  const words = (isPlain ? name.toLowerCase().split(/[^a-z0-9]+/) : splitAnyText(name)).filter(Boolean);
  return words.length > 1 && words[0] === "the" ? words.slice(1) : words;
}

/** `NGC 891` for `ngc0891`; undefined for anything but a catalogue number. */
export function designation(name: string): string | undefined {
  if (!/\d/.test(name.normalize("NFKD"))) return undefined;
  const text = nameWords(name).join(" ");
  for (const { prefix, pattern } of ANY_PREFIX.test(text) ? DESIGNATIONS : []) {
    const [, number, letter = ""] = pattern.exec(text) ?? [];
    if (number) return `${prefix}${number}${letter.toUpperCase()}`;
  }
  return galacticDesignation(name);
}

// Without final s, "Elephant Trunk" is "Elephant's Trunk"; without spaces, "Horse Head" is "Horsehead".
const joinWords = (words: string[]): string => words.map((word) => word.replace(/(?<=..)s$/, "")).join("");

/** Equal for two spellings of one name. */
export function nameKey(name: string): string {
  return designation(name) ?? joinWords(nameWords(name));
}

const familyOf = (words: string[]): Family | undefined =>
  words.length > 1 ? FAMILY_WORDS.get(words.at(-1) ?? "") : undefined;

/** The name without its closing "Nebula", "Galaxy" or "Cluster", and which of those it was. */
export function splitFamily(name: string): { stem: string; family?: Family } {
  const words = nameWords(name);
  const family = familyOf(words);
  return { stem: nameKey((family ? words.slice(0, -1) : words).join(" ")), family };
}

/** The key and the stem of a name that is known to be no number, which is quicker to find. */
export function keyAndStem(name: string): { key: string; stem: string } {
  const words = nameWords(name);
  const key = joinWords(words);
  return { key, stem: familyOf(words) ? joinWords(words.slice(0, -1)) : key };
}
