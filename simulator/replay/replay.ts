import type { Container } from "../engine/container.ts";
import type { Entity, Failure } from "../engine/entity.ts";
import { ImagingHistory } from "../engine/host.ts";
import { NotModelled } from "../engine/loader.ts";
import { Sequencer } from "../engine/sequencer.ts";
import { Journal } from "../journal.ts";
import { DEVICES, parseScenario } from "../scenario.ts";
import { Token } from "../token.ts";
import { SUNSET_DEG } from "../world/sky.ts";
import { DAY_MS, HOUR_MS, modulo, round } from "../world/units.ts";
import { World } from "../world/world.ts";
import { zoneFor } from "../world/zone.ts";
import { StandIns } from "./stand-ins.ts";
import { parseTraceWorld, type TraceWorld } from "./trace.ts";

export interface Observed {
  load: { ok: boolean; unknown: string[] };
  runs: object[];
}

const LONGEST_RUN_MS = 2 * DAY_MS;

/** Each entity under its path. One that is shared through `$ref` appears at every place that holds it. */
function listEntities(entity: Entity, path = ""): [string, Entity][] {
  if (entity.type.kind !== "container") return [[path, entity]];
  const { conditions, triggers, items } = entity as Container;
  const below = (entities: Entity[], prefix: string): [string, Entity][] =>
    entities.flatMap((child, index) => listEntities(child, `${path}/${prefix}${index}`));
  return [[path || "/", entity], ...below(conditions, "c"), ...below(triggers, "t"), ...below(items, "")];
}

function buildWorld(trace: TraceWorld): World {
  const { site, timeZone, horizon, flip, plateSolve } = trace;
  const scenario = parseScenario({
    site: { ...site, elevationM: 0 },
    timeZone,
    horizon,
    profile: { flip, plateSolve, autofocusStopsGuiding: trace.autofocus?.stopsGuiding },
    rig: { rotator: true, dome: true, filterWheel: { filters: trace.filters }, focuser: { thermometer: false } },
  });
  const startWallMs = Date.parse(`${trace.startTime.replace(/Z$/, "")}Z`);
  const world = new World(scenario, zoneFor(scenario).fromWall(startWallMs));
  const { state, sky, clock } = world;
  for (const device of DEVICES) state.connected[device] = trace.connected.includes(device);
  state.mount.atPark = trace.parked;

  const from = (seconds: number, action: () => void): void =>
    void (seconds <= 0 ? action() : clock.after(seconds * 1000, action));
  for (const { at, safe } of trace.safety) from(at, () => (state.safe = safe));
  for (const { at, device, connected } of trace.connectionChanges)
    from(at, () => (state.connected[device] = connected));

  if (trace.sun) {
    const sunriseMs = Date.parse(`1970-01-01T${trace.sun.sunrise}Z`);
    const computed = sky.sunCrossing.bind(sky);
    sky.sunCrossing = (direction, altitudeDeg, atMs) =>
      direction === 1 && altitudeDeg === SUNSET_DEG
        ? sky.zone.fromWall(sky.zone.wallMs(sky.zone.noonBefore(atMs)) + modulo(sunriseMs - 12 * HOUR_MS, DAY_MS))
        : computed(direction, altitudeDeg, atMs);
  }
  return world;
}

/** Runs a sequence file's text in the `world` of an engine trace, and returns what the trace calls `observed`. */
export async function replay(sequenceText: string, traceFile: unknown): Promise<Observed> {
  const trace = parseTraceWorld(traceFile);
  const world = buildWorld(trace);
  const { clock } = world;
  const startMs = clock.nowMs;
  const seconds = (atMs = clock.nowMs): number => round((atMs - startMs) / 1000, 1);
  const journal = new Journal(world, () => undefined);
  const standIns = new StandIns(world, trace);
  const history = new ImagingHistory();
  const sequencer = new Sequencer({ world, journal, history, lifetime: new Token(), ...standIns.equipment() });
  try {
    sequencer.load(JSON.parse(sequenceText));
  } catch (error) {
    if (error instanceof NotModelled) throw error;
    return { load: { ok: false, unknown: [] }, runs: [] };
  }
  if (!sequencer.root) return { load: { ok: false, unknown: [] }, runs: [] };

  const entities = listEntities(sequencer.root);
  let failureEvents: object[] = [];
  sequencer.root.onFailure.push(({ entity, kind }: Failure) => {
    failureEvents.push({ at: seconds(), path: entities.find(([, listed]) => listed === entity)?.[0], kind });
  });

  const runs: object[] = [];
  for (const { startAt, stopAt } of trace.runs) {
    await clock.runUntil(startMs + startAt * 1000);
    const startedAt = seconds();
    const issuesAtStart = sequencer.issues();
    let end = "completed";
    let endedAt = NaN;
    failureEvents = [];
    const cancelStop = clock.at(startMs + (stopAt ?? Infinity) * 1000, () => {
      end = "stopped";
      sequencer.stop();
    });
    void sequencer.start(true).then(() => (endedAt = seconds()));
    // The first timer gives a run that takes no time its chance to end without the clock moving.
    clock.after(0, () => undefined);
    await clock.runUntil(clock.nowMs + LONGEST_RUN_MS, () => !sequencer.isRunning);
    cancelStop();
    if (sequencer.isRunning) throw new Error("The sequence was still running after two days. Give the run a stopAt.");

    const listed = world.calls.splice(0).filter(({ detail }) => standIns.listed.has(detail));
    const calls = listed.map(({ atMs, call, detail, outcome, untilMs }) => ({
      at: seconds(atMs),
      call,
      ...detail,
      outcome,
      until: seconds(untilMs),
    }));
    const statuses = entities.map(([path, { type, status, props }]) => ({
      path,
      type: type.className,
      status,
      completedIterations: props.CompletedIterations,
      exposureCount: props.ExposureCount,
    }));
    const savedCaptures = trace.aduPerSecond && standIns.savedCaptures.splice(0);
    runs.push({ startedAt, endedAt, end, issuesAtStart, calls, savedCaptures, failureEvents, statuses });
  }
  const unknown = entities.filter(([, entity]) => entity.type.className.startsWith("Unknown")).map(([path]) => path);
  return { load: { ok: true, unknown }, runs };
}
