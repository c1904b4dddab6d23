import { MAX_USER_FILE_BYTES } from "../base/user-file.ts";

/** All far above real use, so that a runaway input is refused before any work is done on it. */
export const PLAN_LIMITS = {
  fileBytes: MAX_USER_FILE_BYTES,
  pointings: 1000,
  groupsPerType: 100,
  framesPerGroup: 100_000,
  exposureSeconds: 86_400,
  nameCharacters: 1000,
  descriptionCharacters: 100_000,
  calibrationWindowDays: 36_500,
} as const;
