/** Tried in order, so that "lowest altitude" and "earliest setting" are not taken for their commoner neighbours. */
const PHRASES = {
  priority: /^(?:highest |higher |top )?(?:prio|priority|priorities|importance|most important)$/,
  "lowest altitude": /^(?:lowest|lower)(?: altitude| alt| elevation)?$/,
  altitude: /^(?:(?:highest|higher|high|max|maximum|best) )?(?:altitude|alt|elevation|height)$|^(?:highest|higher)$/,
  "setting first":
    /^(?:(?:earliest|soonest) )?(?:sets?|setting)(?: time| soonest| earliest| soon)?$|^(?:least|shortest) (?:time left|window)$/,
  "earliest available":
    /^(?:(?:earliest|soonest) )?(?:available|availability|rises?|rising|start|visible)(?: time| earliest| soonest)?$|^(?:earliest|soonest)$/,
  "transit first":
    /^(?:(?:earliest|soonest) )?(?:transits?|transiting|meridian)(?: time)?$|^(?:west|westernmost|west east)$/,
  "nearest meridian": /^(?:nearest|closest) (?:meridian|transit)$/,
  "listed order":
    /^(?:(?:list|listed|file|wishlist|written|plan|line|given) )?order(?: listed| list| written| given| file)?$|^(?:listed|list|written|top bottom|top down)$/,
  "least remaining":
    /^(?:least|fewest|shortest)(?: frames| time)?(?: remaining| left)?(?: frames| time)?$|^(?:nearest|closest|most|nearly|almost) (?:done|complete|completion|finished)$|^completion$/,
  "most remaining":
    /^(?:most|longest)(?: frames| time)?(?: remaining| left)?(?: frames| time)?$|^least (?:done|complete|progress|data)$/,
  "moon distance":
    /^(?:(?:farthest|furthest|greatest|largest) )?(?:moon(?: distance| separation)?|(?:distance|separation) moon)$/,
  name: /^(?:name|alphabetical|alphabetically|alphabetical order)$/,
};

export type TieBreakKey = keyof typeof PHRASES;
export const TIE_BREAK_KEYS = Object.keys(PHRASES) as TieBreakKey[];

const SEPARATOR = /[,;>→/|]|\b(?:then|and|followed by|finally)\b/;
const FILLER =
  /\b(?:the|by|in|of|to|from|as|is|one|that|whichever|whatever|target|targets|first|now|current|currently|sky)\b/g;

/** "priority, then highest altitude" as keys, and the phrases that were not understood. */
export function parseTieBreak(order: string | readonly string[]): { keys: TieBreakKey[]; unknown: string[] } {
  const keys: TieBreakKey[] = [];
  const unknown: string[] = [];
  for (const phrase of [order].flat().join(",").toLowerCase().split(SEPARATOR)) {
    const words = phrase
      .replace(/[^\p{L}\d]+/gu, " ")
      .replace(FILLER, "")
      .replace(/ +/g, " ")
      .trim();
    const key = TIE_BREAK_KEYS.find((known) => PHRASES[known].test(words));
    if (key) keys.push(key);
    else if (/[\p{L}\d]/u.test(phrase)) unknown.push(phrase.trim());
  }
  return { keys, unknown };
}
