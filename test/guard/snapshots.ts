// Snapshots for the guard's pure decisions. No simulator, clock or file is involved.
import { natureOf } from "../../mcp/model/alerts.ts";
import { CONTAINER } from "../../mcp/model/container-names.ts";
import { withOwner } from "../../mcp/observatory/sequence-status.ts";
import { applyChanges } from "../../mcp/store/state-changes.ts";
import { SLOTS } from "../../plugin/guard/actions.ts";
import { decide, GUARD_AT_START, hasProblem } from "../../plugin/guard/decide.ts";

export const HOUR = 3600;
export const DATE = "2026-11-09";
const NOON_MS = Date.parse(`${DATE}T12:00:00Z`);
const afterNoon = (hours: number) => NOON_MS + hours * HOUR * 1000;

const connected = {
  connected: true,
  canPark: true,
  canHome: true,
  looking: "east",
  hourAngleHours: -3,
  altitudeDeg: 50,
};
export const PARKED = { ...connected, atPark: true };
export const TRACKING = { ...connected, tracking: true };
export const STOPPED = connected;
export const DISCONNECTED = { connected: false };

export const unknown = (fault = "garbled") => ({ unknown: true, fault });

const node = (name: string, more = {}): any => ({
  name,
  status: "CREATED",
  exposureCount: 0,
  items: [],
  conditions: [],
  triggers: [],
  ...more,
});

const MARKER = "nina-planner night 1";
export const LOADED = {
  marker: MARKER,
  kind: "night",
  phase: "started",
  ninaStartedAt: "first",
  steps: [0, 1].map(() => ({ lights: true, frames: 9, longestExposureSeconds: 60, maxAltitudeDeg: 75 })),
};
export const OPEN_NIGHT = { date: DATE, reported: false, calibrationLoads: 0 };

function sequence(state: string, marker: string, path: string[], more = {}) {
  const areas = [
    node("Start", { items: [node(marker)] }),
    node("Targets", { items: [node("a"), node("b")] }),
    node("End"),
  ];
  return {
    state,
    path,
    stepIndex: state === "running" ? 0 : undefined,
    ninaStartedAt: "first",
    tree: { globalTriggers: [], areas },
    ...more,
  };
}

export const EMPTY = { ...sequence("empty", "", []), tree: { globalTriggers: [], areas: [] } };

/** The part of a world in which our sequence is in some state. */
export const ours = (state: string, path: string[] = [], more = {}) => ({
  sequence: sequence(state, MARKER, path, more),
  stored: { loaded: LOADED, night: OPEN_NIGHT },
});

export const imaging = () => ({ ...ours("running", [CONTAINER.onTarget, CONTAINER.frame]), mount: TRACKING });

export function theirs(mayWatchMonitor: boolean) {
  const running = sequence("running", "Mine", []);
  running.tree.areas[1].conditions = [node("Wiederholen, wenn sicher", { mayWatchMonitor })];
  return { sequence: running };
}

const PROFILE = {
  has: { safety_monitor: true, dome: true, camera: true },
  camera: { coolingMinutes: 0 },
  flip: { minutesAfterMeridian: 5, maxMinutesAfterMeridian: 10, pauseMinutesBeforeMeridian: 0 },
};

export const withPause = (minutes: number) => ({
  ...PROFILE,
  flip: { ...PROFILE.flip, pauseMinutesBeforeMeridian: minutes },
});

const CALM = {
  roof: "clear",
  profile: PROFILE,
  monitor: { connected: true, safe: true },
  mount: PARKED,
  dome: { connected: true, shutter: "open" },
  sequence: EMPTY,
  imageCount: 0,
  troubles: [],
  blocks: [],
  told: [],
  stored: {},
  wishlist: "",
  problems: [],
  unsaved: false,
  changing: false,
};

export const UNSAFE = { monitor: { connected: true, safe: false } };

/** A guard that is shown a world, tick by tick. The stored state follows its own changes, as it does in the real one. */
export function pureGuard(start: object = {}, hoursAfterNoon = 10) {
  const world: any = { ...CALM, ...start };
  const last: any = {};
  let state = GUARD_AT_START;
  let snapshot: any;
  let hostMs = 0;
  let busy: string[] = [];
  let actions: any[] = [];

  function reading(name: string, value: any) {
    if (value?.unknown) return { known: false, why: `${name} failed.`, fault: value.fault, last: last[name] };
    return { known: true, value: (last[name] = value), askedAtMs: hostMs, stale: false };
  }

  function tick(outcomes: any[], events: string[], hasNewLight = false) {
    busy = busy.filter((slot) => !outcomes.some(({ job }) => SLOTS[job] === slot));
    const stored = reading("stored", world.stored);
    const owned = world.sequence.unknown ? world.sequence : withOwner(world.sequence, last.stored ?? {});
    snapshot = {
      now: { hostMs, ninaMs: afterNoon(hoursAfterNoon) + hostMs },
      date: DATE,
      zone: () => 0,
      roof: world.roof,
      profile: world.profile,
      day: world.profile && {
        eveningMs: afterNoon(5),
        sunsetMs: afterNoon(6),
        duskMs: afterNoon(7),
        dawnMs: afterNoon(17),
        sunriseMs: afterNoon(19),
      },
      monitor: reading("monitor", world.monitor),
      mount: reading("mount", world.mount),
      dome: reading("dome", world.dome),
      running: reading(
        "running",
        world.running ?? (world.sequence.unknown ? world.sequence : world.sequence.state === "running"),
      ),
      sequence: reading("sequence", owned),
      imageCount: reading("imageCount", world.imageCount),
      troubles: world.troubles,
      hasNewLight,
      blocks: world.blocks,
      told: world.told,
      stored,
      wishlist: reading("wishlist", world.wishlist),
      storage: { problems: world.problems, damaged: false, unsaved: world.unsaved },
      changing: world.changing,
      events,
      outcomes,
      busy,
    };
    const decision = decide(state, snapshot);
    state = decision.state;
    for (const action of decision.actions) {
      if (action.do === "start") busy = [...busy, SLOTS[action.job]];
      if (action.do === "keep-told") world.told = action.told;
      if (action.do === "change" && !world.stored.unknown) world.stored = applyChanges(world.stored, [action.change]);
    }
    actions.push(...decision.actions);
    hostMs += 3000;
  }

  const guard = {
    world,
    /** Changes the world and lets `seconds` pass. What the guard did meanwhile is then in the getters. */
    see(changes: any = {}, seconds = 0) {
      const { outcomes = [], events = [], hasNewLight, ...rest } = changes;
      Object.assign(world, rest);
      actions = [];
      tick(outcomes, events, hasNewLight);
      for (let passed = 3; passed <= seconds; passed += 3) tick([], []);
      return guard;
    },
    get phases() {
      return { mount: state.mount.phase, night: state.night.phase, link: state.link.phase };
    },
    /** Without the timed chores. */
    get jobs() {
      return guard.allJobs.filter(
        (job) => !["keep-evidence", "connect-devices", "review-lines", "take-notices"].includes(job),
      );
    },
    get allJobs() {
      return actions.filter((action) => action.do === "start").map(({ job }) => job);
    },
    /** Without the news of a night's course. */
    get alerts() {
      return guard.sent.filter((kind) => kind === "night-ended" || natureOf(kind) !== "news");
    },
    get nowMs() {
      return afterNoon(hoursAfterNoon) + hostMs;
    },
    get hasProblem() {
      return hasProblem(state, snapshot);
    },
    get sent() {
      return actions.filter((action) => action.do === "alert").map(({ alert }) => alert);
    },
    get actions() {
      return actions;
    },
  };
  return guard;
}

export const stowEnded = (stowed: boolean, waiting_for_safe = false) => ({
  outcomes: [{ job: "stow", result: { stowed, waiting_for_safe, summary: "", problems: [] } }],
});
export const runEnded = (outcome: string) => ({ outcomes: [{ job: "run-night", outcome, text: outcome }] });
