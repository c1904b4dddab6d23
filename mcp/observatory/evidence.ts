// N.I.N.A. forgets its events when it restarts. This reads what a report needs while it is still there.
import { messageOf } from "../base/errors.ts";
import { intersectSpans, isWithin, noonToNoon, type Span } from "../base/spans.ts";
import { nightDate } from "../base/time.ts";
import type { Context } from "../context.ts";
import { isReportedEvent, MONITOR_LOST } from "../model/event-kinds.ts";
import type { Rig } from "../model/rig.ts";
import { readStartedAt } from "../nina/application.ts";
import { failureText, isExpectedFailure, readEventHistory, type TimedEvent } from "../nina/events.ts";
import { isNamedLight, readImageHistory, type SavedImage } from "../nina/images.ts";
import { readRig } from "../nina/rig.ts";
import { type KeptRig, type NightEvent, type NinaRun, toKeptRig } from "../store/evidence.ts";
import { unsafeSpans } from "./unsafe-spans.ts";

const MAX_ERROR_CHARACTERS = 200;

function toNightEvent(event: TimedEvent): NightEvent {
  const { name, atMs } = event;
  const text = failureText(event);
  return text ? { name, atMs, text: text.slice(0, MAX_ERROR_CHARACTERS) } : { name, atMs };
}

/** What the running N.I.N.A. remembers of `day`. Undefined if it was launched afterwards. */
export async function readRun({ nina }: Context, rig: Rig, day: Span): Promise<NinaRun | undefined> {
  const [startedAt, history] = await Promise.all([readStartedAt(nina), readEventHistory(nina, rig.zone)]);
  const run = { startMs: Date.parse(startedAt), endMs: Math.min(rig.nowMs, day.endMs) };
  if (!(run.startMs < day.endMs)) return undefined;
  const { safety_monitor: monitor, mount } = rig.equipment;
  const events = history
    .filter((event) => isReportedEvent(event.name) && !isExpectedFailure(event) && isWithin(day, event.atMs))
    .map(toNightEvent);
  // A driver that drops out raises no event. With the mount gone too, someone has shut down for the day.
  if (rig.profile.has.safety_monitor && !monitor.connected && mount.connected && isWithin(day, rig.nowMs)) {
    events.push({ name: MONITOR_LOST, atMs: rig.nowMs });
  }
  const unsafe = unsafeSpans(history, { ...run, endMs: rig.nowMs }, monitor.connected ? monitor.safe : undefined);
  return { ...run, events, unsafe: intersectSpans(unsafe, [day]) };
}

export interface Gathered {
  date: string;
  rig: KeptRig;
  run?: NinaRun;
  lights?: SavedImage[];
}

/** What tonight's report and grading would lose if N.I.N.A. crashed now. */
export async function gatherEvidence(context: Context): Promise<Gathered> {
  const rig = await readRig(context.nina);
  const date = nightDate(rig.nowMs, rig.zone);
  const day = noonToNoon(date, rig.zone);
  const [run, history] = await Promise.all([
    readRun(context, rig, day),
    readImageHistory(context.nina).catch((error: unknown) => {
      context.log(`the lights' statistics were not kept: ${messageOf(error)}`);
      return [];
    }),
  ]);
  const lights = history.filter((image) => isNamedLight(image) && isWithin(day, image.savedAtMs));
  return { date, rig: toKeptRig(rig), run, lights };
}
