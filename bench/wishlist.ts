// How long the longest lines and the longest list take to parse.
import { parseWishlist } from "../mcp/wishlist/index.ts";
import { WISHLIST_LIMITS } from "../mcp/wishlist/types.ts";

const MAX_LINE_MS = 250;
const FILTERS = ["L", "R", "G", "B", "Ha", "OIII", "SII"];
const PIECES = 'L R G B |1 |M31, |M31 & |(|"|after 1 |have |x|1:|a.json|Mon, |3h |not |RA 1h |Dec 5 |星'.split("|");
const OPENINGS = ["", "- ", "- M31 ", "## ", "Rules:\n- ", "Filters:\n- ", "Name,Notes\n"];

function parseMs(text: string): number {
  const before = process.cpuUsage();
  parseWishlist(text, FILTERS);
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

export function run(): boolean {
  const lines = Array.from(
    { length: WISHLIST_LIMITS.targets },
    (_, index) => `- NGC ${index + 1} L 120s x 40, Ha 3h after midnight, my favourite`,
  );
  // The first reading loads the catalogue.
  parseMs(lines.join("\n"));
  console.log(`${lines.length} targets: ${parseMs(lines.join("\n"))} ms of CPU`);
  const times = PIECES.flatMap((piece) =>
    OPENINGS.map((opening) => parseMs(opening + piece.repeat(1000).slice(0, WISHLIST_LIMITS.lineCharacters - 10))),
  );
  const worstMs = Math.max(...times);
  console.log(`The slowest of ${times.length} longest lines: ${worstMs} ms of CPU (target: ${MAX_LINE_MS})`);
  return worstMs <= MAX_LINE_MS;
}
