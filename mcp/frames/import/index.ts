import { dirname } from "node:path";
import { uniq } from "es-toolkit";
import { messageOf, UserError } from "../../base/errors.ts";
import { toLocalPath, userPath } from "../../base/paths.ts";
import { readUserFile } from "../../base/user-file.ts";
import type { Context } from "../../context.ts";
import { NinaError } from "../../nina/client.ts";
import { listProfiles } from "../../nina/profile.ts";
import type { FilterSettings } from "../../wishlist/types.ts";
import { inFolder } from "../headers/reader.ts";
import { type FolderImport, importFolder } from "./folder.ts";
import { readSchedulerCsv } from "./scheduler-csv.ts";
import { readSchedulerTables, type SchedulerTables, WHAT_TO_GIVE } from "./scheduler-tables.ts";
import { readProfileProjects } from "./scheduler.ts";
import { importPath, writeImport } from "./stored.ts";

export interface Imported extends Omit<FolderImport, "newFrames"> {
  source: string;
  /** Not known for a database, which replaces its earlier import whole. */
  newFrames?: number;
  filters: FilterSettings[];
}

/** The only profile with projects, or the one that is named, or the one that N.I.N.A. has open. */
async function chooseProfile({ nina, log }: Context, { project }: SchedulerTables, wanted?: string): Promise<string> {
  const ids = uniq(project.map(({ profileid }) => profileid));
  const typed = wanted?.trim().toLowerCase();
  const byId = ids.filter((id) => !typed || id.toLowerCase().startsWith(typed));
  if (byId[0] !== undefined && byId.length === 1) return byId[0];
  if (ids.length === 0) throw new UserError("Target Scheduler's database holds no project.");

  const profiles = await listProfiles(nina).catch((error: unknown) => {
    if (!(error instanceof NinaError)) throw error;
    log(`import: the profiles' names are not known: ${error.message}`);
    return [];
  });
  const known = ids.map((id) => ({
    id,
    ...profiles.find(({ profile_id }) => profile_id.toLowerCase() === id.toLowerCase()),
  }));
  const chosen = known.find(({ profile_name, active }) => (typed ? profile_name?.toLowerCase() === typed : active));
  if (chosen) return chosen.id;
  const listed = known.map(({ id, profile_name }) => (profile_name ? `${profile_name} (${id})` : id));
  throw new UserError(
    `Give the profile to import, by its name or its id. The database has projects for ${listed.join(", ")}.`,
  );
}

/** Records what a folder or Target Scheduler holds, so that it counts from now on. The source is only read. */
export async function importHistory(context: Context, request: { path: string; profile?: string }): Promise<Imported> {
  const { projectDir, settings } = context;
  const source = userPath(projectDir, toLocalPath(request.path.trim().replace(/^"|"$/g, ""), settings.driveMount));
  let stats;
  try {
    stats = inFolder(source, "stat", source);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${source} cannot be read (${messageOf(error)}).`);
  }
  if (!stats) throw new UserError(`${source} was not found. ${WHAT_TO_GIVE}`);
  if (stats.isFolder) return { source, filters: [], ...(await importFolder(context, source)) };

  const isCsv = /\.[ct]sv$/i.test(source);
  const tables = isCsv
    ? readSchedulerCsv(source, readUserFile(dirname(source), source, "list").text)
    : await readSchedulerTables(source);
  const profileId = await chooseProfile(context, tables, isCsv ? undefined : request.profile);
  const { stored, ...found } = readProfileProjects(tables, profileId, {
    savedMs: stats.savedMs,
    driveMount: settings.driveMount,
  });
  // Named by its profile, so that a backup or a later copy of the database takes the place of the first.
  const kept = importPath(projectDir, "target-scheduler", profileId);
  writeImport(kept, { source: profileId, ...stored });
  return { source, kept, ignored: [], ...found };
}
