import { wrap } from "../base/angles.ts";
import { UserError } from "../base/errors.ts";
import { itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import type { CameraSettings } from "../model/camera-settings.ts";
import { designation, splitFamily } from "../sky/catalogue-names.ts";
import { exactMatches } from "../sky/catalogue.ts";
import { looksLikeCoordinates, takeCoordinates } from "./coordinates.ts";
import { filterPattern } from "./filters.ts";
import { AMOUNT, PROSE_START, takeGoals } from "./lights.ts";
import { saysOnHold } from "./on-hold.ts";
import { GAP, leftover, NUMBER, Scanner, toNumber } from "./scanner.ts";
import { bothWindows, takeTimeWindow } from "./time-window.ts";
import { LOWEST_PRIORITY, type Wish } from "./types.ts";

export interface ReadLine {
  wish: Wish;
  /** Gain, offset and binning, for all the target's lights. */
  camera: CameraSettings;
  /** For the line's notes. */
  remarks: string[];
  /** Whether words outside quotation marks were left over. */
  hasProse: boolean;
}

const LONGEST_NAME_WORDS = 10;
const PRIORITY_WORDS: Record<string, number> = { top: 1, highest: 1, high: 1, medium: 3, normal: 3, low: 5, lowest: 9 };
const PRIORITY_WORD = Object.keys(PRIORITY_WORDS).join("|");
const AS_FILLER = /\bif (?:there(?: is|'s) )?(?:any |enough )?time\b|\btime permit|\b(?:filler|backup|fallback)\b/i;
const DONE = /^(?:all )?(?:done|finished|completed?)\W*$/i;

/** The text of whichever alternative matched. */
const captured = (match: RegExpExecArray): string => match.slice(1).find(Boolean) ?? "";

function atMostOne<T>(what: string, values: T[]): T | undefined {
  if (new Set(values).size > 1) throw new UserError(`It gives more than one ${what}.`);
  return values[0];
}

function takeNumber(scanner: Scanner, what: string, label: string, max: number, unit = ""): number | undefined {
  const pattern = String.raw`(?<!\w)(?:${label})\s*[:=]?\s*(-?${NUMBER})${unit}(?![\w:])`;
  const value = atMostOne(
    what,
    scanner.take(pattern).map(([, digits = ""]) => toNumber(digits)),
  );
  if (value !== undefined && (value < 0 || value > max)) throw new UserError(`Its ${what} must be 0 to ${max}.`);
  return value;
}

function takePriority(scanner: Scanner): number | undefined {
  const pattern =
    String.raw`(?<!(?:\bnot|\bno|\bnever|n't)\s(?:(?:a|very|that|so|really)\s){0,2})\b(?:prio(?:rity)?\.?\s*[:=#]?\s*(-?${NUMBER}|${PRIORITY_WORD})|` +
    String.raw`(${PRIORITY_WORD})[ -]prio(?:rity)?|p(\d)(?<=.[\s(]..))(?![\w/])`;
  const values = scanner.take(pattern).map((match) => captured(match).toLowerCase());
  const priority = atMostOne(
    "priority",
    values.map((text) => PRIORITY_WORDS[text] ?? toNumber(text)),
  );
  if (priority === undefined || (Number.isInteger(priority) && priority >= 1)) return priority;
  throw new UserError(`Its priority is ${priority}. Use a whole number; 1 is the highest.`);
}

function takePlanPath(scanner: Scanner): string | undefined {
  const quotedOrBare = String.raw`"([^"]+)"|'([^']+)'|([^"=]*?\.json)(?![\w.])|([^\s,;]+)`;
  const matches = [
    ...scanner.take(String.raw`\bplan\s*=\s*(?:${quotedOrBare})`),
    ...scanner.take(String.raw`(?:\bplan\s*:?\s+|\bplan:)?(?<![^\s(:])([^\s"(]+\.json)(?![\w.])`),
  ];
  if (/\bplan\s*=/i.test(scanner.text)) throw new UserError("Its plan= names no file.");
  return atMostOne("plan", matches.map(captured));
}

/** The longest run of opening words that the catalogue knows, provided that the name plainly ends there. */
function knownName(head: string, filter: string): string | undefined {
  const words = [...head.matchAll(/[^\s,;:|(]+/g)].slice(0, LONGEST_NAME_WORDS);
  const prefixes = words.map((word) => head.slice(0, word.index + word[0].length));
  const known = prefixes.filter((prefix) => /[\p{L}\p{N}][).!?]*$/u.test(prefix) && exactMatches(prefix).length > 0);
  const frames = new RegExp(`^(?:${filter}|${AMOUNT}|\\S+\\s+${AMOUNT})`, "i");
  // "NGC 4656 B 120s" is the galaxy in blue, though there is an NGC 4656B.
  const name = known.find((prefix) => /^ [rgb]\b/i.test(head.slice(prefix.length))) ?? known.at(-1);
  if (name === undefined) return undefined;
  const rest = head.slice(name.length);
  const ended =
    /^(?:\s*$|\s\s|\s*[^\s\p{L}\p{N}])/u.test(rest) || PROSE_START.test(rest.trim()) || frames.test(rest.trim());
  // "Orion Belt" must not become the Orion Nebula.
  return ended || designation(name) || splitFamily(name).family ? name : undefined;
}

/** The opening words up to the first thing that is no part of a name. */
function freeName(head: string, filter: string): string {
  const end = new RegExp(
    String.raw`\s\s|[,;|(]|:\s|\s-+\s|\s(?:(?:${filter})[\s,+/]*)+(?:$|${AMOUNT})|\s${AMOUNT}`,
    "i",
  );
  return head.slice(0, end.exec(head)?.index);
}

function takeName(scanner: Scanner, hasOwnPosition: boolean, profileFilters: readonly string[]): string {
  scanner.text = scanner.text.replace(/^[^\p{L}\p{N}]+/u, "").replace(/^(?:image|shoot|target:?)\s+/i, "");
  const head = itemAt(scanner.text.split(GAP), 0).trimEnd();
  const filter = filterPattern(profileFilters);
  const known = knownName(head, filter);
  const free = known && !hasOwnPosition ? "" : freeName(head, filter);
  const name = known && known.length >= free.length ? known : free;
  scanner.text = scanner.text.slice(name.length);
  return name.replace(/[\s.!?:@-]+$/, "");
}

/** Takes the quoted passages out, with the time windows and priorities in them. */
function takeQuotes(scanner: Scanner, wish: Wish): { whole: string; rest: string }[] {
  const matches = scanner.take(String.raw`(?<!\d)"([^"]*)(?:"|$)|(?<!\w)'(\S.*?)'(?!\w)`);
  return matches.map((match) => {
    const whole = captured(match);
    const inner = new Scanner(whole);
    wish.window = bothWindows(wish.window, takeTimeWindow(inner));
    wish.priority ??= takePriority(inner);
    return { whole: whole.replaceAll(GAP, "…"), rest: leftover(inner.text) };
  });
}

function takeCamera(scanner: Scanner): CameraSettings {
  const binning = atMostOne(
    "binning",
    scanner.take(String.raw`\bbin(?:ning)?\s*[:=]?\s*([1-4])(?:x\1)?\b`).map((match) => Number(match[1])),
  );
  return {
    gain: takeNumber(scanner, "gain", "gain", 1e5),
    offset: takeNumber(scanner, "offset", "offset", 1e5),
    binning,
  };
}

/**
 * One line about a target. What is not understood becomes a remark; what would change the target, the frames or the
 * hours if it were understood sets `skip` instead.
 */
export function readLine(text: string, profileFilters: readonly string[], { named }: { named: boolean }): ReadLine {
  const wish: Wish = { target: { name: "" }, goals: [] };
  const read: ReadLine = { wish, camera: {}, remarks: [], hasProse: false };
  const scanner = new Scanner(named ? text.replace(/^(["'])(.+?)\1(?!\w)/, `$2 ${GAP} `) : text);
  // One fault is reported, but the rest is still taken out so that the name comes out clean.
  const attempt = <T>(take: () => T): T | undefined => {
    try {
      return take();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      wish.skip ??= error.message;
      return undefined;
    }
  };

  wish.planPath = attempt(() => takePlanPath(scanner));
  wish.target.at = attempt(() => takeCoordinates(scanner));
  const quotes = attempt(() => takeQuotes(scanner, wish)) ?? [];
  wish.priority = attempt(() => takePriority(scanner)) ?? wish.priority;
  const degrees = String.raw`(?:\s*(?:°|degrees|deg))?`;
  const floor = "min(?:imum)?[ _]?alt(?:itude)?|above";
  wish.minAltitudeDeg = attempt(() => takeNumber(scanner, "altitude", floor, 90, degrees));
  const angleDeg = attempt(() => takeNumber(scanner, "position angle", "pa|position angle|rotation", 360, degrees));
  wish.target.angleDeg = angleDeg && wrap(angleDeg, 360);
  read.camera = attempt(() => takeCamera(scanner)) ?? {};
  wish.window = attempt(() => bothWindows(wish.window, takeTimeWindow(scanner)));
  if (named) wish.target.name = takeName(scanner, Boolean(wish.target.at ?? wish.planPath), profileFilters);

  if (looksLikeCoordinates(`${wish.target.name} ${scanner.text}`)) {
    wish.skip ??= "Its coordinates are not understood. Write both, like RA 5h35m17s Dec -5d23m28s.";
  }
  wish.goals = attempt(() => takeGoals(scanner, profileFilters)) ?? [];

  const prose = leftover(scanner.text);
  read.hasProse = prose !== "";
  for (const { whole, rest } of [{ whole: prose, rest: prose }, ...quotes]) {
    if (!rest) continue;
    if (DONE.test(rest)) {
      wish.skip = "Marked as done.";
    } else if (AS_FILLER.test(rest) && wish.priority === undefined) {
      wish.priority = LOWEST_PRIORITY;
      read.remarks.push(`${quote(whole)} is taken to mean the lowest priority.`);
    } else {
      if (saysOnHold(rest)) wish.skip ??= `It seems to be on hold: ${quote(whole, 80)}.`;
      read.remarks.push(whole === rest ? `Not understood: ${quote(whole)}` : `Only partly understood: ${quote(whole)}`);
    }
  }
  return read;
}
