// plan_night: the best schedule from now on, beside what is really loaded.
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { nightDate } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { type Answer, ANSWER_LIMIT } from "../model/answer.ts";
import type { Rig } from "../model/rig.ts";
import { readRig } from "../nina/rig.ts";
import { readNightHold } from "../observatory/hold.ts";
import { describeNightHold } from "../observatory/night-hold.ts";
import { describeLeftOut, isBare, replacesList, standingRequest } from "../observatory/night-request.ts";
import { readSequenceStatus } from "../observatory/sequence-status.ts";
import { wishlistDigest } from "../observatory/wishlist-digest.ts";
import { describeNight, type NightRequest } from "../planner/index.ts";
import { planSteered } from "../planner/steered.ts";
import { readStoredState } from "../store/state.ts";
import { chartNight } from "./chart/index.ts";
import { changesInForce, describeBlock, type LoadedBlock, loadedBlocks } from "./in-force.ts";
import { listWithin } from "./status-text.ts";

/** The schedule's own text leaves room for this much. */
const ROOM = { loaded: 330, changes: 280 };

async function readLoaded(context: ToolContext, rig: Rig): Promise<{ blocks: LoadedBlock[]; line?: string }> {
  try {
    const blocks = loadedBlocks(context, rig, await readSequenceStatus(context));
    const line = `Loaded: ${listWithin(blocks.map(describeBlock), ROOM.loaded)}.\nA fresh plan from now on:`;
    return { blocks, line: blocks.length > 0 ? line : undefined };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { blocks: [], line: `What is loaded could not be read: ${quote(error.message)}` };
  }
}

export async function previewNight(asked: NightRequest, context: ToolContext): Promise<Answer> {
  const { projectDir } = context;
  const rig = await readRig(context.nina);
  const stored = readStoredState(projectDir);
  const standing = (): NightRequest =>
    stored.request ? standingRequest(stored, nightDate(rig.nowMs, rig.zone), wishlistDigest(projectDir)) : {};
  const request = isBare(asked) ? standing() : asked;
  // A question about other targets or another night is answered as it was asked.
  const isOfTonight = !replacesList(projectDir, asked) && !/^\d{4}/.test(asked.start ?? "");
  const { plan } = await planSteered(context, rig, request, isOfTonight ? stored : {});
  const schedule = describeNight(plan);

  const loaded = isOfTonight ? await readLoaded(context, rig) : { blocks: [] };
  const changes = isOfTonight ? changesInForce(context, rig) : [];
  const hold = isOfTonight ? readNightHold(projectDir, rig) : undefined;
  const held = hold && describeNightHold(hold, rig.zone);
  const inForce =
    changes.length > 0 &&
    `In force: ${listWithin(
      changes.map(({ summary }) => summary),
      ROOM.changes,
    )}.`;
  const lines = [held, inForce, loaded.line, schedule.text, describeLeftOut(context, rig, request)];
  return {
    text: lines.filter(Boolean).join("\n").slice(0, ANSWER_LIMIT),
    data: { ...schedule.data, loaded: loaded.blocks, changes, held: held ?? null },
    picture: asked.chart ? await chartNight(plan) : undefined,
  };
}
