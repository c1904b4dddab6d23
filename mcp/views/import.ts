// What an import found, for programs and for people.
import { countBy, round, sumBy } from "es-toolkit";
import { quote } from "../base/quote.ts";
import type { Imported } from "../frames/import/index.ts";
import type { FoundTarget } from "../frames/import/survey.ts";
import { type Answer, ANSWER_LIMIT } from "../model/answer.ts";
import { printFilterSettings, printWish } from "../wishlist/print.ts";

const FOLDER_HINT =
  "Each goal is what you have. Raise it to get more. Lights from another camera or focal length do not count towards it.";

const hoursOf = ({ goals }: FoundTarget): number =>
  sumBy(goals, ({ counted, exposure }) => counted * exposure.seconds) / 3600;

function describeTarget({ name, wish, goals }: FoundTarget): Record<string, unknown> & { line: string } {
  return {
    name,
    ra_hours: wish.target.at ? round(wish.target.at.raHours, 6) : null,
    dec_deg: wish.target.at ? round(wish.target.at.decDeg, 5) : null,
    priority: wish.priority ?? null,
    goals: goals.map(({ exposure, desired, accepted, counted }) => ({
      filter_name: exposure.filter ?? null,
      exposure_time_seconds: exposure.seconds,
      desired,
      accepted,
      ...(counted !== accepted && { acquired: counted }),
    })),
    line: printWish(wish),
  };
}

/** Products and copies are expected, and are only counted. A file that could not be used is named. */
function ignoredLines(ignored: Imported["ignored"], mostNamed: number): string[] {
  const kindOf = (reason: string): string | undefined =>
    reason.startsWith("is the same") ? "duplicate" : /^is a (stack|master|snapshot|\w+ copy)/.exec(reason)?.[1];
  const counts = countBy(
    ignored.flatMap(({ reason }) => kindOf(reason) ?? []),
    (kind) => kind,
  );
  const kinds = Object.entries(counts).map(([kind, count]) => `${kind} ${count}`);
  const unusable = ignored.filter(({ reason }) => !kindOf(reason));
  return [
    ...(kinds.length > 0 ? [`Left out, as no exposure of its own: ${kinds.join(", ")}.`] : []),
    ...unusable.slice(0, mostNamed).map(({ path, reason }) => `Skipped: ${path} ${reason}.`),
    ...(unusable.length > mostNamed ? [`${unusable.length - mostNamed} more were skipped.`] : []),
  ];
}

function renamedLines(targets: FoundTarget[]): string[] {
  const names = targets.flatMap(({ name, wish }) => (name === wish.target.name ? [] : quote(wish.target.name)));
  const some = `${names.slice(0, 5).join(", ")}${names.length > 5 ? " and others" : ""}`;
  return names.length > 0 ? [`Renamed, since the name alone means another place: ${some}.`] : [];
}

/** `added` is how many lines went into PLAN.md, if that was asked for. The text is cut to a model's budget unless `isWhole`. */
export function importAnswer(imported: Imported, added: number | undefined, isWhole: boolean): Answer {
  const { source, frames, lights, newFrames, ignored, targets, filters, notes, kept } = imported;
  const isEmpty = frames === 0 && targets.length === 0;
  const fresh = newFrames === undefined || newFrames === frames ? "" : ` ${newFrames || "None"} of them are new.`;
  const head = [
    isEmpty
      ? `${source} holds no raw frames.`
      : `${source}: ${frames} frames (${lights} lights), and ${round(sumBy(targets, hoursOf), 1)} h on ${targets.length} target(s).${fresh}`,
    ...ignoredLines(ignored, isWhole ? Infinity : 10),
    ...notes,
    ...renamedLines(targets),
    ...(isEmpty ? [] : [`They count from now on. To undo that, delete ${kept}.`]),
  ];
  const outcome =
    added === undefined
      ? "Lines for PLAN.md, which was not changed (add puts them in):"
      : `${added} line(s) were added to PLAN.md. A target or filter that was there already was left alone.`;
  const hint = newFrames === undefined ? [] : [FOLDER_HINT];
  const described = targets.map(describeTarget);
  const lines = [
    ...head,
    ...(targets.length > 0 ? ["", ...hint, outcome, ""] : []),
    ...described.map(({ line }) => `- ${line}`),
    ...(filters.length > 0 ? ["", "Filters:", ...filters.map((filter) => `- ${printFilterSettings(filter)}`)] : []),
  ];
  let room = isWhole ? Infinity : ANSWER_LIMIT - 100;
  const shown = lines.filter((line) => (room -= line.length + 1) >= 0);
  const rest =
    shown.length < lines.length
      ? [`${lines.length - shown.length} more lines; "nina-planner import" prints them all.`]
      : [];
  return {
    text: [...shown, ...rest].join("\n"),
    data: {
      frames,
      lights,
      ...(newFrames !== undefined && { new_frames: newFrames }),
      ignored,
      targets: described,
      filters: filters.map(printFilterSettings),
      notes,
      ...(added !== undefined && { added }),
    },
  };
}
