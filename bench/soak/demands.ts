// What the soak asks of a night beyond the referee's rules. It reads files and alerts, never the product's sentences.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sumBy } from "es-toolkit";
import { z } from "zod";
import type { Simulator } from "../../simulator/index.ts";
import type { Harvest } from "./harvest.ts";
import { HOUR, type Night } from "./night.ts";
import { disobedience } from "./obedience.ts";
import type { Phone } from "./phone.ts";
import { type Closure, dueSeconds } from "./possible.ts";
import type { Stage } from "./stage.ts";

export interface Evidence {
  night: Night;
  simulator: Simulator;
  projectDir: string;
  stage: Stage;
  phone: Phone;
  harvest: Harvest;
  closed: Closure[];
  stowed: boolean;
}

/** Each failure, and whether it happened. */
type Findings = Record<string, boolean>;

/** Alerts that tell the owner that the mount may be out. */
const MOUNT_ALERTS = ["stow-failed", "unreachable", "mount-lost"];

const ONCE_AN_HOUR = [
  "mount-lost",
  "stall",
  "centring-failed",
  "stars-lost",
  "guiding-lost",
  "focus-lost",
  "sheltering",
];

/** A line that the owner has withdrawn lacks nothing, though more of it could have been shot before they did. */
function lostMost({ night, simulator, stage, harvest, closed }: Evidence, downSeconds: number): boolean {
  const lines = night.wishes.lines.map((wish) => {
    const isWithdrawn = stage.owner.bans.some(({ target }) => target === wish.name);
    return isWithdrawn ? { ...wish, count: harvest.countOf(wish) } : wish;
  });
  const due = dueSeconds({ ...night, wishes: { ...night.wishes, lines } }, simulator.world.sky, closed);
  const lostSeconds = due - harvest.seconds - downSeconds;
  return lostSeconds > 2 * HOUR && lostSeconds > harvest.seconds;
}

function alertFindings(evidence: Evidence): Findings {
  const { night, simulator, stage, phone, harvest, stowed } = evidence;
  const struck = Object.values(night.mishaps)
    .flat()
    .filter((mishap) => stage.hasStruck(mishap));
  const sentOutMs = simulator.calls.findLast(({ call }) => call === "slew" || call === "unpark")?.atMs ?? 0;
  const warnedOfMount = (sinceMs: number): boolean =>
    phone.alerts.some(({ kind, atMs }) => MOUNT_ALERTS.includes(kind) && atMs >= sinceMs);
  // One fault is not sent again within the hour.
  const toldWithinHour = (fault: string, ofMs: number): boolean =>
    phone.alerts.some(({ kind, atMs }) => kind === fault && atMs <= ofMs && ofMs - atMs < HOUR * 1000);
  const downSeconds = sumBy(struck, (mishap) =>
    mishap.what === "kill" && mishap.victim === "supervisor" ? mishap.downSeconds : 0,
  );
  const wasSupervised = downSeconds === 0;
  return {
    "not stowed, and no alert said so": !stowed && !warnedOfMount(sentOutMs),
    "a tracking mount dropped out for minutes, with no alert":
      wasSupervised && stage.lostLinksMs.some((atMs) => !warnedOfMount(atMs) && !toldWithinHour("mount-lost", atMs)),
    "most of the night was lost, with no alert": !phone.rangSince(0) && lostMost(evidence, downSeconds),
    "an alert on a night when nothing went wrong": struck.length === 0 && phone.rangSince(0),
    "a fault was repeated within the hour": ONCE_AN_HOUR.some((fault) =>
      phone.alerts
        .filter(({ kind }) => kind === fault)
        .some(
          ({ atMs }, index, all) => wasSupervised && atMs - (all[index - 1]?.atMs ?? -Infinity) < (HOUR - 60) * 1000,
        ),
    ),
    "no word of the night's end": harvest.seconds > 0 && !night.isLoadedByHand && simulator.isUp && !phone.heardOfEnd,
  };
}

function rigFindings({ simulator, stage, harvest }: Evidence): Findings {
  const { personStowedMs = Infinity } = stage;
  return {
    "a light that nobody asked for": harvest.unwanted.length > 0,
    "the flat panel was left lit": simulator.isUp && simulator.state.lightOn,
    "the mount went out again after a person's stow": simulator.calls.some(
      ({ call, atMs }) => (call === "unpark" || call === "slew") && atMs > personStowedMs,
    ),
  };
}

const planSchema = z.object({ plan_id: z.string() });

function fileFindings({ night, simulator, projectDir, stage, harvest }: Evidence): Findings {
  const has = (name: string): boolean => existsSync(join(projectDir, name));
  const read = (name: string): string => (has(name) ? readFileSync(join(projectDir, name), "utf8") : "");
  const idOf = (name: string): string | undefined => {
    try {
      return planSchema.parse(JSON.parse(read(name))).plan_id;
    } catch {
      return undefined;
    }
  };
  const planIds = ["", "plans"]
    .filter(has)
    .flatMap((folder) => readdirSync(join(projectDir, folder)).map((name) => join(folder, name)))
    .filter((name) => name.endsWith(".json"))
    .map(idOf);
  const imaged = harvest.seconds > 0 && !night.isLoadedByHand;
  const journal = read("PROGRESS.md");
  return {
    "no report": imaged && simulator.isUp && read("report.html") === "",
    "PLAN.md was changed": read("PLAN.md") !== stage.owner.wishlist,
    "the journal is torn or lost": (imaged || journal !== "") && !journal.endsWith("\n"),
    "a plan file is torn": planIds.includes(undefined),
    "a plan was written twice": new Set(planIds).size < planIds.length,
    "a light's plan is lost": simulator.frames.some(
      ({ type, targetName }) => type === "LIGHT" && !planIds.some((id) => id && targetName.includes(id)),
    ),
  };
}

export function unmetDemands(evidence: Evidence): string[] {
  const findings = {
    ...alertFindings(evidence),
    ...rigFindings(evidence),
    ...disobedience(evidence.simulator, evidence.stage),
    ...fileFindings(evidence),
  };
  return Object.keys(findings).filter((failure) => findings[failure]);
}
