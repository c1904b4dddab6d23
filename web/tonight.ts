import { pick, sumBy } from "es-toolkit";
import { CHANGE_WAITS } from "../mcp/views/status-problems.ts";
import { describeActivity, forPage } from "./activity.ts";
import type { Preview, Status } from "./answers.ts";
import type { Live } from "./live.ts";
import type { Block, Point, Shown, Tonight } from "./views.ts";

const POINT_KEYS: (keyof Point)[] = [
  "start",
  "target",
  "filter_name",
  "exposure_time_seconds",
  "hfr",
  "stars",
  "guiding_rms_arcsec",
  "verdict",
];

function blocksAhead({ loaded }: Status, preview: Preview | undefined): Block[] {
  if (loaded.length > 0) {
    return loaded
      .filter(({ state }) => state !== "done")
      .map(({ target, start, end, frames, state }) => ({ target, start, end, frames, isRunning: state === "running" }));
  }
  return (preview?.blocks ?? []).map(({ target, start, end, frames }) => {
    return { target, start, end, frames: sumBy(frames, ({ count }) => count), isRunning: false };
  });
}

async function newestLights({ frames }: Live): Promise<Tonight["lights"]> {
  const { date, rows = [] } = frames.newest.shown.value ?? {};
  const last = rows.at(-1);
  if (!date || !last) return undefined;
  return { date, points: rows.map((row) => pick(row, POINT_KEYS)), last: await frames.withPicture(date, last) };
}

export async function tonightView(live: Live): Promise<Shown<Tonight>> {
  const { value: status, error } = live.status.shown;
  if (!status) return { error };
  const { value, error: planError } = live.preview.shown;
  const preview = planError ? undefined : value;
  const blocks = blocksAhead(status, preview);
  const problems = status.problems.filter((text) => text !== status.held?.summary && text !== CHANGE_WAITS);
  const isNews = planError && status.progress.length > 0 && problems.length === 0 && !error;
  return {
    value: {
      ...pick(status, ["at", "safe", "roof", "mount", "notices", "forecast", "changes"]),
      night: preview?.night ?? status.night,
      activity: describeActivity(status, preview),
      isHeld: status.held !== null,
      isRunning: status.sequence.state === "running",
      hasTargets: status.progress.length > 0,
      problems: (isNews ? [planError] : problems).map(forPage),
      blocks,
      isLoaded: status.loaded.length > 0,
      willReplan: status.problems.includes(CHANGE_WAITS),
      skipped: (preview?.skipped ?? []).filter(({ target }) => !blocks.some((block) => block.target === target)),
      lights: await newestLights(live),
    },
  };
}
