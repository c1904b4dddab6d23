import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf, UserError } from "../base/errors.ts";
import { writeWhole } from "../base/files.ts";
import { parseTypedJson } from "../base/json.ts";
import { hostZone, isoZoneless, SECOND_MS } from "../base/time.ts";
import { expandHome } from "../base/paths.ts";
import { inFile, readUserFile } from "../base/user-file.ts";
import { planId } from "../model/plan-id.ts";
import { PLAN_LIMITS } from "../model/plan-limits.ts";
import { parsePlan, type Plan } from "../model/plan.ts";

export interface PlanFile {
  /** Its `plan_id` is always filled. */
  plan: Plan;
  /** Absolute. */
  path: string;
  warnings: string[];
}

interface UnreadablePlan {
  path: string;
  /** It names the file. */
  problem: string;
}

export interface PlanFolder {
  plans: PlanFile[];
  /** Damaged plans, and files that are no plans at all. */
  unreadable: UnreadablePlan[];
}

export interface WriteOptions {
  /** In place of the usual name. It must be a new `.json` file inside the project folder. */
  outputPath?: string | null;
  /** Puts `_mosaic` into the usual name. */
  mosaic?: boolean;
  /** Puts the file into `plans`. */
  generated?: boolean;
  /** A generated file that it takes the place of. */
  replaces?: string;
}

export const PLANS_DIR = "plans";

const SLUG_BYTES = 80;
// Files that other programs would take for their configuration, and names that Windows keeps for devices.
const RESERVED_NAME =
  /^(\.|(opencode|package|package-lock|tsconfig|con|prn|aux|nul|com\d|lpt\d)\.json$)|[:*?"<>|\p{Cc}]/iu;

export function readPlanFile(projectDir: string, name: string): PlanFile {
  const { path, text } = readUserFile(projectDir, name, "plan file");
  const { plan, warnings } = inFile(path, () => parsePlan(parseTypedJson(text)));
  return { plan: { ...plan, plan_id: planId(plan) }, path, warnings };
}

/** The JSON files in the project folder and its `plans` folder, by name. */
export function readPlanFolder(projectDir: string): PlanFolder {
  const folders = [projectDir, join(projectDir, PLANS_DIR)].filter((folder) =>
    fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory(),
  );
  const files = folders
    .flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => /\.json$/i.test(path))
    .sort()
    .map(tryPlanFile);
  return { plans: files.filter((file) => "plan" in file), unreadable: files.filter((file) => "problem" in file) };
}

export const listPlanFiles = (projectDir: string): PlanFile[] => readPlanFolder(projectDir).plans;

/** Stamps the id and writes a file. It appears whole or not at all, and replaces no other unless it is told to. */
export function writePlanFile(projectDir: string, unstamped: Plan, options: WriteOptions = {}): PlanFile {
  const { plan } = parsePlan({ ...unstamped, plan_id: planId(unstamped) });
  const text = `${JSON.stringify(plan, null, 2)}\n`;
  if (Buffer.byteLength(text) > PLAN_LIMITS.fileBytes) {
    throw new UserError(`The plan is over the limit of ${PLAN_LIMITS.fileBytes / 1e6} MB. Split it.`);
  }

  if (options.replaces) {
    try {
      writeWhole(options.replaces, text);
    } catch (error) {
      throw cannotWrite(options.replaces, error);
    }
    return { plan, path: options.replaces, warnings: [] };
  }
  if (options.outputPath) {
    const path = checkedOutputPath(projectDir, options.outputPath);
    const file = createFile(path, text) ? { plan } : tryPlanFile(path);
    if ("plan" in file && isDeepStrictEqual(file.plan, plan)) return { plan, path, warnings: [] };
    throw new UserError(`${path} already exists and was left as it is. Choose another output_path, or leave it out.`);
  }
  // A name that is taken moves on to the next second, which keeps both the form and the order of names.
  for (let atMs = Date.now(); ; atMs += SECOND_MS) {
    const stamp = isoZoneless(atMs, hostZone).replace(/[-:]/g, "");
    const name = [slug(plan.target), slug(plan.intent), ...(options.mosaic ? ["mosaic"] : []), stamp].join("_");
    const path = resolve(projectDir, options.generated ? PLANS_DIR : "", `${name}.json`);
    if (createFile(path, text)) return { plan, path, warnings: [] };
  }
}

const cannotWrite = (path: string, error: unknown): UserError =>
  new UserError(`Cannot write ${path} (${messageOf(error)}). Check the folder's permissions and free space.`);

function tryPlanFile(path: string): PlanFile | UnreadablePlan {
  try {
    return readPlanFile(dirname(path), path);
  } catch (error) {
    if (error instanceof UserError) return { path, problem: error.message };
    throw error;
  }
}

function slug(text: string): string {
  const safe = text.toLowerCase().replace(/[ \\/:*?"<>|\p{Cc}\p{Cs}]/gu, "-");
  return safe.slice(0, new TextEncoder().encodeInto(safe, new Uint8Array(SLUG_BYTES)).read);
}

function checkedOutputPath(projectDir: string, outputPath: string): string {
  const path = resolve(
    projectDir,
    expandHome(process.platform === "win32" ? outputPath : outputPath.replaceAll("\\", "/")),
  );
  const inside = relative(fs.realpathSync(projectDir), join(throughLinks(dirname(path)), basename(path)));
  const segments = inside.split(sep);
  if (isAbsolute(inside) || segments[0] === "..") {
    throw new UserError(`output_path must stay inside the project folder, ${projectDir}.`);
  }
  if (!/\.json$/i.test(path) || segments.some((segment) => RESERVED_NAME.test(segment))) {
    throw new UserError('output_path must name a plan file of its own, such as "m31-mosaic.json".');
  }
  return path;
}

/** Where a folder really is, or would be once it is made. */
function throughLinks(folder: string): string {
  if (fs.existsSync(folder)) return fs.realpathSync(folder);
  return dirname(folder) === folder ? folder : join(throughLinks(dirname(folder)), basename(folder));
}

/** False if the name is taken. Unlike a rename, a hard link is atomic and also refuses to replace a file. */
function createFile(path: string, text: string): boolean {
  const draft = join(dirname(path), `.plan-${randomUUID()}.tmp`);
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(draft, text, { flush: true });
    try {
      fs.linkSync(draft, path);
    } catch {
      if (fs.lstatSync(path, { throwIfNoEntry: false })) return false;
      // exFAT and some network shares have no hard links.
      fs.renameSync(draft, path);
    }
    return true;
  } catch (error) {
    throw cannotWrite(path, error);
  } finally {
    if (fs.existsSync(draft)) fs.rmSync(draft);
  }
}
