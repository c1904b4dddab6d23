import { messageOf } from "../base/errors.ts";
import { hostZone, isoLocal, SECOND_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import type { NinaTime } from "../model/rig.ts";
import { readTime } from "../nina/application.ts";
import { type NinaClient, NinaError } from "../nina/client.ts";
import { lifecycleObstacle, ninaIsListed } from "./programs.ts";

export interface ClockFields {
  nina_time: string;
  host_time: string;
  /** N.I.N.A. minus the host. */
  delta_seconds: number;
  simulated: boolean;
}

export type NinaStatus = { [Field in keyof ClockFields]: ClockFields[Field] | null } & {
  running: boolean;
  lifecycle_control_available: boolean;
  probe_error: string | null;
  summary: string;
};

const SAME_CLOCK_SECONDS = 2;

export const NOT_LISTENING =
  "NINA.exe is running but does not answer. It may be starting, hung or at its profile chooser, or its API may be off " +
  "or on another port. Look at its desktop, or call stop_nina() first.";

export function clockFields({ nowMs, zone }: NinaTime): ClockFields {
  const hostMs = Date.now();
  const deltaSeconds = Math.round((nowMs - hostMs) / (SECOND_MS / 10)) / 10 + 0;
  return {
    nina_time: isoLocal(nowMs, zone),
    host_time: isoLocal(hostMs, hostZone),
    delta_seconds: deltaSeconds,
    simulated: Math.abs(deltaSeconds) > SAME_CLOCK_SECONDS,
  };
}

/** N.I.N.A.'s time, or why it gave none. It is up exactly when it gives one. */
export async function probe(nina: NinaClient): Promise<NinaTime | NinaError> {
  try {
    return await readTime(nina);
  } catch (error) {
    if (error instanceof NinaError) return error;
    throw error;
  }
}

export async function ninaStatus({ nina, settings }: Context): Promise<NinaStatus> {
  const answer = await probe(nina);
  const obstacle = lifecycleObstacle(settings);
  const lifecycle_control_available = obstacle === undefined;
  if (answer instanceof NinaError) {
    const next = obstacle ? `Start it by hand: start_nina cannot, because ${obstacle}.` : "start_nina() starts it.";
    const down = `N.I.N.A. is not running, or its API at ${nina.endpoint} does not answer. ${next}`;
    const summary = obstacle
      ? down
      : await ninaIsListed().then(
          (isListed) => (isListed ? NOT_LISTENING : down),
          (error: unknown) => `${down} ${messageOf(error)}`,
        );
    const noClock = { nina_time: null, host_time: null, delta_seconds: null, simulated: null };
    return { running: false, lifecycle_control_available, probe_error: answer.message, summary, ...noClock };
  }
  const clock = clockFields(answer);
  const shift = clock.simulated ? ` That is ${clock.delta_seconds} s from this host's clock.` : "";
  const summary = `N.I.N.A. is running at ${nina.endpoint}, and its time is ${clock.nina_time}.${shift}`;
  return { running: true, lifecycle_control_available, probe_error: null, summary, ...clock };
}
