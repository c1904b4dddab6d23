// With two or more profiles and none named, N.I.N.A. waits for ever at its profile chooser, before any plugin loads.
import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import type { Context } from "../context.ts";
import { readRig } from "../nina/rig.ts";
import { recallRig, rememberRig } from "../store/evidence.ts";

// The id goes into a batch file, and N.I.N.A. compares it as lower-case text.
const profileSchema = z.object({ id: z.guid().toLowerCase(), name: z.string() });

/** The profile to start N.I.N.A. with, and a sentence that says so. */
export function lastProfile({ projectDir }: Context): { id?: string; remark: string } {
  const chooser = "so with several profiles it may wait at its profile chooser";
  try {
    const profile = recallRig(projectDir)?.profile;
    if (!profile) return { remark: `No profile has been seen from this folder yet, ${chooser}.` };
    const { id, name } = profileSchema.parse(profile);
    return { id, remark: `It opens the profile that was last seen, "${name}".` };
  } catch (error) {
    const cause = error instanceof z.ZodError ? "its id is damaged" : messageOf(error);
    return { remark: `The last profile could not be recalled (${cause}), ${chooser}.` };
  }
}

/** So that the next start opens the profile that is open now. */
export async function noteProfile({ nina, projectDir, log }: Context): Promise<void> {
  try {
    rememberRig(projectDir, await readRig(nina));
  } catch (error) {
    log(`host: the open profile was not noted: ${messageOf(error)}`);
  }
}
