import type { Context } from "../mcp/context.ts";

/** Quicker work than this needs no bar. */
const BAR_AFTER_MS = 500;

/** Shows on stderr how far `work` says that it has got. */
export async function withProgressBar<T>(work: (progress: Context["progress"]) => Promise<T>): Promise<T> {
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({
    format: "{what} [{bar}] {value} of {total}, {eta_formatted} left",
    clearOnComplete: true,
    // Into a log or a pipe, a line now and then.
    noTTYOutput: true,
  });
  const startMs = performance.now();
  return work((done, total, what) => {
    if (bar.isActive) bar.update(done);
    else if (done < total && performance.now() - startMs > BAR_AFTER_MS) bar.start(total, done, { what });
  }).finally(() => bar.stop());
}
