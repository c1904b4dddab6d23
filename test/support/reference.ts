import { join, resolve } from "node:path";

/** A path among other people's files, which are never committed here. */
export function referencePath(...parts: string[]): string {
  const root = process.env.NINA_REFERENCE_DATA;
  if (!root) throw new Error("Set NINA_REFERENCE_DATA to the folder of reference captures to run these tests.");
  return join(resolve(root), ...parts);
}
