import { stamped } from "../../mcp/base/log.ts";
import { HOUR_MS } from "../../mcp/base/time.ts";
import { parseOptions } from "../../plugin/options.ts";
import { supervise } from "../../plugin/supervisor.ts";
import { serve } from "../../simulator/index.ts";
import { DUSK, setStage } from "./stage.ts";

/** A frame every few seconds, and the night in a quarter of an hour. */
const SPEED = 45;
const NIGHT_MS = 13 * HOUR_MS;
const WORTH_PRINTING = /^web: (?!a person|serving|tool )|^error|^supervisor: alert/;

/** The demo's night under the real supervisor, with the live page, until Ctrl+C. */
export async function runLiveDemo(dir: string, web: string): Promise<void> {
  // No setting of the owner's may reach a real telescope or phone.
  for (const name of Object.keys(process.env)) if (/^NINA_(?!WEB_HOSTS$)/.test(name)) delete process.env[name];
  const options = parseOptions({ web, intervalCheck: 0 });
  const simulator = setStage(dir, DUSK);
  const served = await serve(simulator, { speed: 1 });
  // The clock is let go only when there is something to watch, and the morning passes at its own pace.
  simulator.clock.poll(
    simulator.startMs,
    1000,
    () => simulator.isSequenceRunning,
    () => served.setSpeed(SPEED),
  );
  simulator.clock.after(NIGHT_MS, () => served.setSpeed(1));

  const stopping = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stopping.abort());
  console.log(`A simulated night in ${dir}, at ${SPEED} times its speed. Steer it as you like. Ctrl+C ends it.\n`);
  try {
    await supervise({
      launch: { projectDir: dir, environment: { NINA_ENDPOINT: served.endpoint } },
      options,
      log: (line) => WORTH_PRINTING.test(line) && console.log(stamped(line)),
      show: console.log,
      signal: stopping.signal,
      onBusy: console.log,
    });
  } finally {
    await served.close();
  }
}
