// Which filters, lengths, amounts and camera settings belong together.
import { type CameraKey, Doubt, isAmount, isFrames, isSaid, type Token } from "./tokens.ts";

export interface Group {
  filters: string[];
  exposure?: number;
  total?: number;
  count?: number;
  ratio?: number[];
  each?: boolean;
  perPane?: boolean;
  /** Its count is that of all its filters and panes together. */
  isCountInAll?: boolean;
  /** Minutes that nothing beside them marks as one frame's length or as a total. */
  bareMinutes?: "exposure" | "total";
  /** The minutes of `5h 2min`, which are one frame's length unless the group gives another. */
  tailSeconds?: number;
  /** A key without a value leaves that setting to the camera. */
  camera: Partial<Record<CameraKey, number>>;
}

type Amount = "exposure" | "total" | "count";

const LONGEST_EXPOSURE_SECONDS = 20 * 60;
const CAMERA_KEYS = ["gain", "offset", "binning"] as const;
const hasAmount = (group: Group): boolean => (group.exposure ?? group.total ?? group.count) !== undefined;

/** Minutes are one frame's length beside a count, and a total beside a length or a word such as `each`. */
function minutesMean(clause: Token[], index: number, seconds: number, group: Group | undefined): Amount {
  const [before, next] = [clause[index - 1], clause[index + 1]];
  const isTimes =
    (next?.kind === "count" && /^[x*]/i.test(next.text)) || (before?.kind === "count" && /[x*]$/i.test(before.text));
  if (isTimes) return "exposure";
  if (seconds > LONGEST_EXPOSURE_SECONDS || next?.kind === "in all" || next?.kind === "per pane") return "total";
  if (group?.exposure !== undefined && group.total === undefined) {
    const goesOn = next?.kind === "count" || (next?.kind === "filter" && group.count !== undefined);
    return goesOn ? "exposure" : "total";
  }
  const isCounted =
    (group?.count ?? group?.total) !== undefined ||
    clause.slice(index, index + 4).some(({ kind }) => /count|total/.test(kind));
  const isShared =
    next?.kind === "each" ||
    next?.kind === "exposure" ||
    /^of$/i.test(next?.text ?? "") ||
    /^for$/i.test(before?.text ?? "");
  return isShared && !isCounted ? "total" : "exposure";
}

class Grouper {
  readonly groups: Group[] = [];
  /** Amounts in a clause of their own or after `@`, which may be meant for every group. */
  readonly loose: { group: Group; kind: Amount }[] = [];
  readonly settings: { group?: Group; key: CameraKey; value?: number; isInside: boolean }[] = [];
  private previous?: Token;

  private open(): Group {
    const group: Group = { filters: [], camera: {} };
    this.groups.push(group);
    return group;
  }

  /** A group ends where something that it already has is said again, so filters may come before or after amounts. */
  read(clause: Token[]): void {
    const hasFilter = clause.some(({ kind }) => kind === "filter");
    const hasFrames = hasFilter || clause.some(isAmount);
    let group = this.groups.at(-1);
    const opensWithAmount = clause.find(isFrames)?.kind !== "filter";
    if (hasFilter && opensWithAmount && group?.filters.length && hasAmount(group)) group = undefined;
    let waiting: Grouper["settings"] = [];
    let hasBegun = false;

    for (const [index, token] of clause.entries()) {
      if (token.kind === "camera") {
        const setting = { group, key: token.key, value: token.value, isInside: hasBegun };
        this.settings.push(setting);
        if (hasFrames && !hasBegun) waiting.push(setting);
      }
      if (!isFrames(token)) continue;
      if (token.kind === "filter") {
        if (!group || (group.filters.length > 0 && this.previous?.kind !== "filter")) group = this.open();
        group.filters.push(...token.names);
      } else if ("seconds" in token || token.kind === "count") {
        const kind = token.kind === "minutes" ? minutesMean(clause, index, token.seconds, group) : token.kind;
        if (!group || group[kind] !== undefined) group = this.open();
        group[kind] = token.kind === "count" ? token.frames : token.seconds;
        if (token.kind === "total") group.tailSeconds = 60 * Number(/h\S* (\d) ?m/i.exec(token.text)?.[1] ?? 0);
        const isMarked = /in all|per pane/.test(clause[index + 1]?.kind ?? "");
        if (token.kind === "minutes" && kind !== "count" && !isMarked) group.bareMinutes = kind;
        if (kind === "count" && clause[index + 1]?.kind === "in all") group.isCountInAll = true;
        const isAlone = !hasFilter && clause.filter(isAmount).length === 1;
        if (isAlone || (kind === "exposure" && clause[index - 1]?.text === "@")) this.loose.push({ group, kind });
      } else if (token.kind === "ratio") {
        if (!group || group.ratio) group = this.open();
        group.ratio = token.weights;
      } else if (group && token.kind === "each") group.each = true;
      else if (group && token.kind === "per pane") group.perPane = true;
      for (const setting of waiting) setting.group = group;
      [waiting, hasBegun, this.previous] = [[], true, token];
    }
  }
}

/** A setting that is given once holds for every group, unless it stands inside one that another follows. */
function placeSettings({ groups, settings }: Grouper): void {
  for (const key of CAMERA_KEYS) {
    const given = settings.filter((setting) => setting.key === key);
    for (const { group, value, isInside } of given) {
      const isForAll = given.length === 1 && (!isInside || group === groups.at(-1));
      for (const each of isForAll || !group ? groups : [group]) {
        const isOverruled = !given[0]?.group && group && given.filter((other) => other.group === group).length === 1;
        if (key in each.camera && each.camera[key] !== value && !isOverruled) {
          throw new Doubt("frames", `It gives more than one ${key}.`);
        }
        each.camera[key] = value;
      }
    }
  }
}

function takeTailAsLength(group: Group): void {
  if (!group.tailSeconds || !group.total || group.exposure !== undefined) return;
  group.exposure = group.tailSeconds;
  group.total -= group.tailSeconds;
}

/** In "L 120s, RGB 60s, 10h" the hours are for all of them. */
function spreadLoose({ groups, loose }: Grouper): void {
  for (const { group, kind } of loose) {
    const isOutermost = group === groups.at(-1) || (group === groups[0] && kind === "total");
    const others = groups.filter((other) => other !== group);
    const says = (other: Group): unknown => (kind === "exposure" ? other.exposure : (other.total ?? other.count));
    if (!isOutermost || others.length === 0 || others.some(says) || groups.some(({ filters }) => filters.length === 0))
      continue;
    const value = group[kind] ?? 0;
    const filters = groups.flatMap((each) => each.filters).length;
    const { each: isEach, perPane } = group;
    for (const each of groups) {
      Object.assign(each, { each: isEach, perPane });
      each[kind] = kind === "total" && !isEach ? (value * each.filters.length) / filters : value;
    }
  }
}

/** `clauses` hold the instructions of one line. */
export function toGroups(clauses: Token[][], meaning: "asked" | "had"): Group[] {
  const grouper = new Grouper();
  for (const clause of clauses)
    grouper.read(clause.filter((token) => isSaid(token) || /^(?:of|for|@)$/i.test(token.text)));
  const { groups, settings } = grouper;
  if (groups.length === 0 && settings.length > 0) groups.push({ filters: [], camera: {} });
  if (meaning === "asked") groups.forEach(takeTailAsLength);
  spreadLoose(grouper);
  placeSettings(grouper);
  return groups;
}
