import type { Use } from "./dark-time.ts";

export const INK = {
  text: "#e8ecf6",
  dim: "#9aa6c2",
  page: "#070a13",
  card: "#0d1320",
  line: "#222c45",
  odd: "#ff7a85",
};

export const USE_COLOURS: Record<Use, string> = {
  exposing: "#4fd6a5",
  overhead: "#f2c261",
  weather: "#6ea8ff",
  faults: "#ff7a85",
  idle: "#46516f",
};

const FILTER_COLOURS: [RegExp, string][] = [
  [/^h[\W_]?(a|α)/i, "#ff8fbf"],
  [/^o[\W_]?(iii|3)/i, "#5fe0e0"],
  [/^s[\W_]?(ii|2)/i, "#ffb454"],
  [/^r(ed)?$/i, "#ff6b5e"],
  [/^g(reen)?$/i, "#7ee0a1"],
  [/^b(lue)?$/i, "#6cb6ff"],
  [/^(l|lum|luminance|)$/i, "#d5dcee"],
];

export const filterColour = (name: string): string =>
  FILTER_COLOURS.find(([pattern]) => pattern.test(name))?.[1] ?? "#c9a7ff";
