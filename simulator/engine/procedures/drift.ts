import type { Exposure } from "../../files/frame.ts";
import { CANCELLED, Token } from "../../token.ts";
import type { Equatorial } from "../../world/sky.ts";
import { messageOf } from "../entity.ts";
import type { Host } from "../host.ts";
import { solveWithFailover } from "./centring.ts";

/**
 * Solves every `interval`-th light beside the sequence, so that a result comes too late for the very next frame.
 * Returns a function that stops it.
 */
export function followLights(
  host: Host,
  target: Equatorial,
  interval: number,
  onSolved: (j2000: Equatorial) => void,
): () => void {
  const { world, history, solver, journal } = host;
  const token = new Token();
  let unsolvedLights = 0;
  let isSolving = false;

  async function solve(light: Exposure): Promise<void> {
    try {
      const solution = await solveWithFailover(host, () => solver.solveLight(light, target, token));
      if (!solution || token.cancelled) return;
      onSolved(solution.place);
      unsolvedLights = 0;
    } catch (error) {
      if (error !== CANCELLED) journal.log("ERROR", "PlatesolvingImageFollower.SolveLastImage", messageOf(error));
    } finally {
      isSolving = false;
    }
  }

  function follow(light: Exposure): void {
    if (++unsolvedLights < interval || isSolving) return;
    isSolving = true;
    world.clock.after(0, () => void solve(light));
  }

  history.onLight.add(follow);
  return () => {
    history.onLight.delete(follow);
    token.cancel();
  };
}
