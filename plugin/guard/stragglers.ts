import { messageOf } from "../../mcp/base/errors.ts";
import { MINUTE_MS } from "../../mcp/base/time.ts";
import { readEquipment } from "../../mcp/nina/equipment.ts";
import { isRunning } from "../../mcp/nina/sequence.ts";
import { connectDevices } from "../../mcp/observatory/connect.ts";
import { restCamera, restPanel } from "../../mcp/observatory/stow.ts";
import { remember, type StoredState } from "../../mcp/store/state.ts";
import type { View } from "./lookout.ts";
import type { Post } from "./post.ts";

const RETRY_MS = 5 * MINUTE_MS;

const STRAGGLERS = {
  camera: { rest: restCamera, away: "The camera may still be cooled", back: "The camera is back and told to warm up." },
  flat_device: {
    rest: restPanel,
    away: "The flat panel may still be lit",
    back: "The flat panel is back and put away.",
  },
};

/** A camera or panel that was out of reach at the last stow stays as it was. This puts it to rest when it returns. */
export class StragglerWatch {
  readonly #post: Post;
  #busy = false;
  #retryAtMs = 0;
  #toldOn: string | undefined;

  constructor(post: Post) {
    this.#post = post;
  }

  check(view: View): void {
    const { unreached, night } = view.memory;
    if (!unreached || this.#busy) return;
    // A running sequence looks after its own devices.
    if (view.running || unreached.date !== view.day.date) {
      return remember(this.#post.context.projectDir, { unreached: undefined });
    }
    if (night?.reported === false || view.nowMs < this.#retryAtMs) return;
    this.#retryAtMs = view.nowMs + RETRY_MS;
    // In the background, because a driver can take for ever to answer.
    this.#busy = true;
    void this.#retry(view, unreached)
      .catch((error: unknown) => this.#post.log(messageOf(error)))
      .finally(() => (this.#busy = false));
  }

  async #retry({ profile }: View, { date, devices }: NonNullable<StoredState["unreached"]>): Promise<void> {
    const { nina, projectDir } = this.#post.context;
    const rig = { profile, equipment: await readEquipment(nina) };
    const { equipment, missing } = await connectDevices(nina, rig, devices);
    if (equipment.camera.exposing || (await isRunning(nina))) return remember(projectDir, { unreached: undefined });

    const stillAway = devices.filter((wanted) => missing.some(({ device }) => device === wanted));
    for (const device of devices) {
      const { rest, away, back } = STRAGGLERS[device];
      if (!stillAway.includes(device)) {
        if (await rest(nina, equipment, (_, work) => work)) this.#post.journal(back);
      } else if (this.#toldOn !== date) {
        this.#post.journal(`${away}: it cannot be connected. Trying every 5 min until noon.`);
      }
    }
    this.#toldOn = date;
    remember(projectDir, { unreached: stillAway.length > 0 ? { date, devices: stillAway } : undefined });
  }
}
