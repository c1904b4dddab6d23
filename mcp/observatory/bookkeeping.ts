import { messageOf } from "../base/errors.ts";
import type { Context } from "../context.ts";

/** For a write whose failure must not undo or hide what the equipment did. Returns why it failed, if it did. */
export function tryToNote({ log }: Context, note: () => void): string | undefined {
  try {
    note();
    return undefined;
  } catch (error) {
    log(messageOf(error));
    return messageOf(error);
  }
}
