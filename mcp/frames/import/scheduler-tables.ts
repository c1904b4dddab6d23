// The tables of Target Scheduler's database, read from a copy. Columns that a version lacks get the plugin's defaults.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "../../base/errors.ts";
import { inFolder } from "../headers/reader.ts";

const number = (otherwise: number): z.ZodCatch<z.ZodNumber> => z.number().catch(otherwise);
const reading = z.number().optional().catch(undefined);
const text = z.string().catch("");

// The case of the columns' names is mixed, so they are all taken in lower case.
const TABLES = {
  project: z.object({
    id: z.number(),
    profileid: text,
    state: number(1),
    priority: number(1),
    minimumaltitude: number(0),
    maximumaltitude: number(0),
    usecustomhorizon: number(0),
    horizonoffset: number(0),
    meridianwindow: number(0),
    enablegrader: number(1),
  }),
  target: z.object({
    id: z.number(),
    projectid: z.number(),
    name: text,
    active: number(1),
    ra: z.number().min(0).max(24),
    dec: z.number().min(-90).max(90),
    epochcode: number(2),
    rotation: number(0),
    priority: number(-1),
  }),
  exposureplan: z.object({
    targetid: z.number(),
    exposuretemplateid: z.number(),
    exposure: number(-1),
    desired: number(0),
    acquired: number(0),
    accepted: number(0),
    enabled: number(1),
  }),
  exposuretemplate: z.object({
    id: z.number(),
    filtername: text,
    defaultexposure: number(60),
    gain: number(-1),
    offset: number(-1),
    bin: number(1),
    moonavoidanceenabled: reading,
    moonavoidanceseparation: reading,
    moonavoidancewidth: reading,
  }),
  acquiredimage: z.object({
    projectid: number(-1),
    targetid: number(-1),
    profileid: text,
    acquireddate: z.number(),
    filtername: text,
    accepted: number(0),
    gradingstatus: reading,
    rejectreason: text,
    metadata: z.string(),
  }),
};

export type Row<Table extends keyof typeof TABLES> = z.infer<(typeof TABLES)[Table]>;

export type SchedulerTables = { [Table in keyof typeof TABLES]: Row<Table>[] } & {
  schemaVersion: number;
  /** `target 12 (ra)` */
  badRows: string[];
};

export async function readSchedulerTables(path: string): Promise<SchedulerTables> {
  const { Database } = (await import("node-sqlite3-wasm")).default;
  // The library locks by making a folder beside the database, and N.I.N.A. may be writing to it.
  const scratch = mkdtempSync(join(tmpdir(), "nina-planner-import-"));
  const copy = join(scratch, "copy.sqlite");
  let database: InstanceType<typeof Database> | undefined;
  try {
    inFolder(dirname(path), "copyDatabase", path, copy);
    if (!existsSync(copy)) throw new UserError(`${path} is not a SQLite database. ${WHAT_TO_GIVE}`);
    const opened = (database = new Database(copy));
    const badRows: string[] = [];
    const read = <Table extends keyof typeof TABLES>(table: Table): Row<Table>[] =>
      opened.all(`SELECT * FROM ${table}`).flatMap((cells) => {
        const row = Object.fromEntries(Object.entries(cells).map(([name, value]) => [name.toLowerCase(), value]));
        const parsed = TABLES[table].safeParse(row);
        if (!parsed.success)
          badRows.push(`${table} ${String(row.name ?? row.id)} (${String(parsed.error.issues[0]?.path[0])})`);
        return parsed.success ? [parsed.data as Row<Table>] : [];
      });
    return {
      project: read("project"),
      target: read("target"),
      exposureplan: read("exposureplan"),
      exposuretemplate: read("exposuretemplate"),
      acquiredimage: read("acquiredimage"),
      schemaVersion: Number(opened.get("PRAGMA user_version")?.user_version),
      badRows,
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const remedy = /no such table/.test(messageOf(error))
      ? WHAT_TO_GIVE
      : "It may have been cut short or caught while it was saved. Try again, or give one of the backups beside it.";
    throw new UserError(`${path} cannot be read as Target Scheduler's database (${messageOf(error)}). ${remedy}`);
  } finally {
    database?.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export const WHAT_TO_GIVE =
  "Give a folder of images, or Target Scheduler's %LOCALAPPDATA%\\NINA\\SchedulerPlugin\\schedulerdb.sqlite.";
