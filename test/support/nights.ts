import { expect } from "vitest";
import { readPlanFolder } from "../../mcp/plan/files.ts";
import type { Observatory } from "./observatory.ts";

export async function loadAndStart(observatory: Observatory, plan: object, ...steps: object[]) {
  const file = observatory.write("plan.json", plan);
  const request = (steps.length > 0 ? steps : [{}]).map((step) => ({ plan: file, ...step }));
  const { text } = await observatory.ok("load_sequence", { request });
  await observatory.ok("start_sequence");
  return text;
}

/** Moves the clock on until something is so, and fails if two days do not bring it. */
export async function advanceUntil({ simulator, advance }: Observatory, done: () => boolean, strideSeconds = 10) {
  const giveUpMs = simulator.clock.nowMs + 48 * 3_600_000;
  while (!done() && simulator.clock.nowMs < giveUpMs) await advance(strideSeconds);
  expect(done()).toBe(true);
}

/** Lets the sequence run out, and has the referee judge the whole night. */
export async function expectCleanEnd(observatory: Observatory) {
  await advanceUntil(observatory, () => !observatory.simulator.isSequenceRunning, 300);
  await observatory.advance(300);
  expect(observatory.simulator.referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
}

export const framesOf = ({ simulator }: Observatory, type = "LIGHT") =>
  simulator.frames.filter((frame) => frame.type === type);

/** The observatory's plan files, in the order of their names. */
export const plansOf = ({ dir }: Observatory): any[] =>
  readPlanFolder(dir)
    .plans.sort((a, b) => a.path.localeCompare(b.path))
    .map(({ plan }) => plan);

export const callsOf = ({ simulator }: Observatory, name: string) =>
  simulator.calls.filter(({ call }) => call === name);

/** For a call that waits on equipment: the clock runs only while it lasts. */
export async function withClock<T>({ served }: Observatory, work: () => Promise<T>, speed = 100) {
  served.setSpeed(speed);
  try {
    return await work();
  } finally {
    served.setSpeed(0);
  }
}

/** Talks to the simulator as a person at N.I.N.A. or another program would. */
export async function api({ served }: Observatory, route: string, body?: object) {
  const init = body && { method: "POST", body: JSON.stringify(body) };
  return (await fetch(`http://${served.endpoint}/v2/api/${route}`, init)).json() as Promise<any>;
}
