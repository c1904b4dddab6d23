import { messageOf } from "../../mcp/base/errors.ts";
import { SECOND_MS, sleep } from "../../mcp/base/time.ts";
import { within } from "../../mcp/base/timers.ts";
import { mountIsStowed } from "../../mcp/model/equipment.ts";
import { NinaError } from "../../mcp/nina/client.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { noticeEnding } from "../../mcp/observatory/hold.ts";
import { sunAltitudeDeg } from "../../mcp/sky/ephemeris.ts";
import { sequenceIsChanging } from "../../mcp/store/sequence-lock.ts";
import { readStoredState, wishlistDigest } from "../../mcp/store/state.ts";
import { ImagingWatch } from "./imaging.ts";
import { Lookout, type View } from "./lookout.ts";
import { NightKeeper } from "./night.ts";
import { OutageWatch } from "./outage.ts";
import { type GuardSetup, Post } from "./post.ts";
import { Protector } from "./protect.ts";
import { StragglerWatch } from "./stragglers.ts";

export type { GuardSetup };

export interface Guard {
  /** Events only make it look sooner. It would do the same without them. */
  onEvent(event: NinaEvent): void;
  /** Daytime, with the mount stowed and nothing running, or with N.I.N.A. closed. */
  isQuietDay(): boolean;
  nightDate(): string | undefined;
  stop(): Promise<void>;
}

const TICK_MS = 3 * SECOND_MS;
const STOP_WAIT_MS = 2 * SECOND_MS;

const CHANGES_THE_TREE = /^(SEQUENCE-|ACQUISITION-|PROFILE-CHANGED|NINA-RESTARTED)/;
const CHANGES_THE_RIG = /^(SAFETY-|MOUNT-(PARKED|UNPARKED|HOMED|AFTER-FLIP|CONNECTED)|DOME-SHUTTER)/;

/** The layer between the worker and the sequence: it needs no model, and no tool server in order to stow. */
export function startGuard(setup: GuardSetup): Guard {
  const { context } = setup;
  const stopping = new AbortController();
  let nap = new AbortController();
  const lookSoon = (depth: "look" | "tree"): void => {
    lookout.want(depth);
    nap.abort();
  };
  const post = new Post(setup, stopping.signal, () => lookSoon("tree"));
  const lookout = new Lookout(post);
  const protector = new Protector(post);
  const imaging = new ImagingWatch(post);
  const night = new NightKeeper(post);
  const outage = new OutageWatch(post);
  const stragglers = new StragglerWatch(post);

  async function act(view: View): Promise<void> {
    const { projectDir } = context;
    const changing = night.busy || sequenceIsChanging(projectDir);
    if (changing) lookout.want("tree");
    // The weather comes before anything that reads a log or writes a file.
    if (await protector.againstWeather(view)) return lookout.want("tree");
    if (protector.doubtsSequence) lookout.want("tree");
    if (changing || stopping.signal.aborted) return;

    if (view.standing && view.freshStanding) {
      const ending = await noticeEnding(context, view.standing, view, wishlistDigest(projectDir));
      if (ending) post.log(`the sequence has ended: ${ending}`);
      if (ending === "aborted" || ending === "lost in a restart") post.journal(`The sequence was ${ending}.`);
      view.memory = readStoredState(projectDir);
    }
    if (await protector.afterNight(view)) return lookout.want("tree");
    stragglers.check(view);
    const fault = await imaging.check(view);
    if (fault) night.reload(fault, view);
    else night.act(view);
    lookout.awaitingBoundary = night.awaitsBoundary(view);
  }

  async function watch(): Promise<void> {
    while (!stopping.signal.aborted) {
      if (nap.signal.aborted) nap = new AbortController();
      try {
        const view = await lookout.tick();
        outage.answered();
        if (view && !stopping.signal.aborted) await act(view);
      } catch (error) {
        if (stopping.signal.aborted) return;
        if (error instanceof NinaError) outage.failed(error, lookout.last);
        else post.log(messageOf(error));
      }
      await sleep(TICK_MS, nap.signal);
    }
  }
  const watching = watch();

  return {
    onEvent(event) {
      for (const duty of [imaging, night, outage]) duty.onEvent(event);
      if (CHANGES_THE_TREE.test(event.name)) lookSoon("tree");
      else if (CHANGES_THE_RIG.test(event.name)) lookSoon("look");
    },
    isQuietDay() {
      const view = lookout.last;
      if (!view || sunAltitudeDeg(view.profile.site, post.now().nowMs) < 0) return false;
      return !view.running && (outage.isDown || !view.mount.connected || mountIsStowed(view.mount));
    },
    nightDate: () => lookout.last && post.date(),
    async stop() {
      stopping.abort();
      nap.abort();
      await within(watching, STOP_WAIT_MS);
    },
  };
}
