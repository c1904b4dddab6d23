// The guard's slow work. A job never rejects: what went wrong is in its outcome or in the log.
import { z } from "zod";
import { messageOf } from "../../mcp/base/errors.ts";
import { SECOND_MS } from "../../mcp/base/time.ts";
import { within } from "../../mcp/base/timers.ts";
import type { ToolCaller, ToolReply } from "../../mcp/base/tool-caller.ts";
import type { Context } from "../../mcp/context.ts";
import type { Device } from "../../mcp/model/profile.ts";
import type { NinaTime } from "../../mcp/model/rig.ts";
import type { Trouble } from "../../mcp/model/trouble.ts";
import { readIsConnected } from "../../mcp/nina/equipment.ts";
import { readFlipFailureMs, readWasAborted } from "../../mcp/nina/log-findings.ts";
import { isRunning } from "../../mcp/nina/sequence.ts";
import { connectDevice } from "../../mcp/observatory/connect.ts";
import { gatherEvidence } from "../../mcp/observatory/evidence.ts";
import { restCamera, restPanel } from "../../mcp/observatory/rest-devices.ts";
import { stop } from "../../mcp/observatory/stop.ts";
import { stow } from "../../mcp/observatory/stow.ts";
import type { Files } from "../files/index.ts";
import type { Job, Outcome, Restless } from "./actions.ts";
import { PROBE_AFTER_MINUTES, SET_ASIDE_MINUTES } from "./machines/trouble.ts";

export interface GuardServices {
  context: Context;
  callTool: ToolCaller;
  files: Files;
  now(): NinaTime;
  /** Resolves once the guard's changes to the stored state have been tried. */
  saved(): Promise<void>;
}

const SAVE_WAIT_MS = 5 * SECOND_MS;
const RUN_OUTCOMES = ["started", "unchanged", "held", "nothing"] as const;
const RESTS = { camera: restCamera, flat_device: restPanel };

const logged = <T>({ context }: GuardServices, work: Promise<T>): Promise<T | undefined> =>
  work.catch((error: unknown) => void context.log(messageOf(error)));

/** A tool server that is gone is one more failed call. */
const call = ({ callTool }: GuardServices, name: string, input?: Record<string, unknown>): Promise<ToolReply> =>
  callTool(name, input).catch((error: unknown) => ({ text: messageOf(error), isError: true }));

async function runNight(services: GuardServices, stopFirst: boolean): Promise<Outcome> {
  // The tool server must find the guard's own stop on record.
  await within(services.saved(), SAVE_WAIT_MS);
  if (stopFirst) await logged(services, stop(services.context.nina));
  services.context.log("run_night: called by code");
  const { text, isError, data } = await call(services, "run_night");
  services.context.log(`run_night: ${text.split("\n", 1)[0]}`);
  if (data?.waiting === "cloud") return { job: "run-night", outcome: "waiting", text: text.split("\n", 1)[0] ?? "" };
  const outcome = isError ? "failed" : (RUN_OUTCOMES.find((known) => known === data?.outcome) ?? "unchanged");
  return { job: "run-night", outcome, text };
}

/** With no other target to go to, a pause costs less than an hour would, and shelters from cloud that the monitor misses. */
async function answerTrouble(services: GuardServices, trouble: Trouble): Promise<Outcome> {
  const job = "answer-trouble";
  const reason = trouble.kind === "centring" ? "It would not centre." : "The stars have gone.";
  await within(services.saved(), SAVE_WAIT_MS);
  if (trouble.kind === "centring") {
    const skip = { action: "skip", minutes: SET_ASIDE_MINUTES, only_if_another: true, reason };
    const { text, isError, data } = await call(services, "change_target", skip);
    if (isError) return { job, trouble, did: "nothing", text };
    if (data?.outcome !== "unchanged") return { job, trouble, did: "set aside", text: JSON.stringify(data?.target) };
  }
  const { text, isError } = await call(services, "pause_night", { minutes: PROBE_AFTER_MINUTES, reason });
  return { job, trouble, did: isError ? "nothing" : "paused", text };
}

const droppedSchema = z.object({
  dropped: z.array(z.object({ line: z.number().nullish(), target: z.string().default(""), reason: z.string() })),
});

async function reviewLines(services: GuardServices): Promise<Outcome> {
  const { data } = await call(services, "get_night_status");
  const dropped = droppedSchema.safeParse(data).data?.dropped.map(({ line, target, reason }) => {
    const which = [line && `Line ${line}`, target && JSON.stringify(target)].filter(Boolean).join(", ");
    return { target: target || reason, text: `${which}: ${reason}` };
  });
  return { job: "review-lines", dropped };
}

async function restartNina(services: GuardServices): Promise<string | undefined> {
  const { data } = await call(services, "get_nina_status");
  if (data?.running !== false || !data.lifecycle_control_available) return undefined;
  return (await call(services, "start_nina")).text;
}

/** Whether the device is connected afterwards. */
async function reconnect(services: GuardServices, device: Device): Promise<boolean> {
  const { nina } = services.context;
  const connect = async (): Promise<boolean> =>
    (await readIsConnected(nina, device)) || !(await connectDevice(nina, device));
  return (await logged(services, connect())) ?? false;
}

async function restDevices(services: GuardServices, devices: Device[]): Promise<Outcome> {
  const { nina } = services.context;
  const rested: Restless[] = [];
  const away: Restless[] = [];
  for (const device of devices) {
    const connected = await reconnect(services, device);
    if (device !== "camera" && device !== "flat_device") continue;
    // Whoever has started a sequence meanwhile needs the device as it is.
    if (await logged(services, isRunning(nina))) break;
    const wasOn = connected ? await logged(services, RESTS[device](nina)) : undefined;
    if (wasOn === undefined) away.push(device);
    else if (wasOn) rested.push(device);
  }
  return { job: "rest-devices", rested, away };
}

export async function runJob(services: GuardServices, job: Job): Promise<Outcome> {
  const { context, files } = services;
  switch (job.job) {
    case "stow": {
      const result = await stow(context).catch((error: unknown) => {
        return { stowed: false, summary: `NOT stowed: ${messageOf(error)}`, waiting_for_safe: false, problems: [] };
      });
      return { ...job, result };
    }
    case "run-night":
      return runNight(services, job.stopFirst);
    case "report": {
      const { text, isError } = await call(services, "write_report", { date: job.date });
      return { ...job, written: !isError, text };
    }
    case "answer-trouble":
      return answerTrouble(services, job.trouble);
    case "review-lines":
      return reviewLines(services);
    case "take-notices": {
      const notices = (await logged(services, files("untoldNotices"))) ?? [];
      const ids = notices.map(({ id }) => id);
      if (ids.length > 0) await logged(services, files("markTold", ids));
      return { job: job.job, notices };
    }
    case "read-ending":
      return { ...job, aborted: await logged(services, readWasAborted(context.nina, services.now())) };
    case "read-flip-log":
      return { ...job, failedAtMs: await logged(services, readFlipFailureMs(context.nina, services.now())) };
    case "restart-nina":
      return { ...job, text: await restartNina(services) };
    case "connect-mount":
      await reconnect(services, "mount");
      return job;
    case "connect-devices":
      for (const device of job.devices) await reconnect(services, device);
      return job;
    case "rest-devices":
      return restDevices(services, job.devices);
    case "keep-evidence":
      await logged(
        services,
        gatherEvidence(context).then((gathered) => files("keepEvidence", gathered)),
      );
      return { job: job.job };
  }
}
