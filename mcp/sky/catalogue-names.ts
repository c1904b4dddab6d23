// How the many ways of typing a name come down to one key.

const GREEK: Record<string, string> = {
  α: "alpha",
  γ: "gamma",
  ε: "epsilon",
  η: "eta",
  λ: "lambda",
  μ: "mu",
  ο: "omicron",
  π: "pi",
  ρ: "rho",
  τ: "tau",
  χ: "chi",
  ω: "omega",
};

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

const DESIGNATIONS = PREFIXES.map(([prefix, typed]) => ({
  prefix,
  pattern: new RegExp(`^(?:${typed}) ?0*(\\d+) ?([a-f])?$`),
}));

export type Family = "nebula" | "galaxy" | "cluster";

const FAMILY_WORDS = new Map<string, Family>([
  ["nebula", "nebula"],
  ["nebulae", "nebula"],
  ["neb", "nebula"],
  ["galaxy", "galaxy"],
  ["galaxies", "galaxy"],
  ["cluster", "cluster"],
]);

/** Lower-case words without accents, punctuation, possessives or a leading "the". */
export function nameWords(name: string): string[] {
  const words = name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[α-ω]/g, (letter) => GREEK[letter] ?? letter)
    .replace(/['’‘`]/g, "")
    .replace(/&/g, " and ")
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
  return words.length > 1 && words[0] === "the" ? words.slice(1) : words;
}

/** `NGC 891` for `ngc0891`; undefined for anything but a catalogue number. */
export function designation(name: string): string | undefined {
  const text = nameWords(name).join(" ");
  for (const { prefix, pattern } of DESIGNATIONS) {
    const [, number, letter = ""] = pattern.exec(text) ?? [];
    if (number) return `${prefix}${number}${letter.toUpperCase()}`;
  }
  return undefined;
}

// Without final s, "Elephant Trunk" is "Elephant's Trunk"; without spaces, "Horse Head" is "Horsehead".
const joinWords = (words: string[]): string => words.map((word) => word.replace(/(?<=..)s$/, "")).join("");

/** Equal for two spellings of one name. */
export function nameKey(name: string): string {
  return designation(name) ?? joinWords(nameWords(name));
}

/** The name without its closing "Nebula", "Galaxy" or "Cluster", and which of those it was. */
export function splitFamily(name: string): { stem: string; family?: Family } {
  const words = nameWords(name);
  const family = words.length > 1 ? FAMILY_WORDS.get(words.at(-1) ?? "") : undefined;
  return { stem: nameKey((family ? words.slice(0, -1) : words).join(" ")), family };
}
