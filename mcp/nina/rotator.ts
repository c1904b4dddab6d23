import { z } from "zod";
import type { NinaClient } from "./client.ts";
import { label } from "./wire.ts";

// Only the id is kept: the rest of the profile holds API keys.
const rotatorIdSchema = z
  .object({ RotatorSettings: z.object({ Id: label }).optional() })
  .transform((profile) => profile.RotatorSettings?.Id ?? null);

/** The profile's choice of rotator, connected or not. */
export const readRotatorId = (nina: NinaClient): Promise<string | null> =>
  nina.read("profile/show", rotatorIdSchema, { query: { active: true } });
