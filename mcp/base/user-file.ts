import { readFileSync, statSync } from "node:fs";
import { messageOf, UserError } from "./errors.ts";
import { userPath } from "./paths.ts";

/** Far above real use, so that a runaway input is refused before any work is done on it. */
export const MAX_USER_FILE_BYTES = 2_000_000;

/** The text of a file that a user named, with its absolute path. `what` names it in errors: "plan file". */
export function readUserFile(projectDir: string, name: string, what: string): { path: string; text: string } {
  const path = userPath(projectDir, name);
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new UserError(`${path} is not a file. Give the path of the ${what}.`);
    if (stats.size > MAX_USER_FILE_BYTES) {
      throw new UserError(`${path} is over the limit of ${MAX_USER_FILE_BYTES / 1e6} MB for a ${what}.`);
    }
    return { path, text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)) };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new UserError(`${path} is not UTF-8 text. Save it again with the encoding UTF-8 (in Excel, "CSV UTF-8").`);
    }
    const cause = code === "ENOENT" ? "not found" : messageOf(error).slice(0, 200);
    throw new UserError(
      `Cannot read the ${what} ${path.slice(0, 500)} (${cause}). Give its path, absolute or relative to ${projectDir}.`,
    );
  }
}

/** Runs `read`, putting the file's name before any complaint about its content. */
export function inFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${path}: ${error.message}`) : error;
  }
}
