import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { closeSync, mkdirSync, mkdtempSync, openSync, readdirSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "es-toolkit";
import { packagePath } from "../mcp/base/files.ts";
import { DAY_MS, MINUTE_MS } from "../mcp/base/time.ts";
import { toolCaller } from "../mcp/base/tool-caller.ts";
import { fitsFile } from "../simulator/files/fits.ts";
import type { Keyword } from "../simulator/files/header.ts";
import { serve, Simulator } from "../simulator/index.ts";

const FOLDERS = 500;
const FRAMES_PER_FOLDER = 100;
const TARGET_COUNT = 25;
const HEADER_BYTES = 5760;
const ROUNDS = 5;
const REPEATS = 7;
const TARGETS = { first: 3, repeat: 2 };

/** As many cards as N.I.N.A. writes on a full rig: two blocks. */
function frameFile(night: number, frame: number, startMs: number): Buffer {
  const target = night % TARGET_COUNT;
  const keywords = {
    IMAGETYP: night % 5 === 4 ? "DARK" : "LIGHT",
    EXPOSURE: 120,
    EXPTIME: 120,
    "DATE-OBS": new Date(startMs).toISOString().replace("Z", "1337"),
    XBINNING: 1,
    GAIN: 100,
    OFFSET: 50,
    XPIXSZ: 1468,
    YPIXSZ: 981,
    INSTRUME: "ZWO ASI2600MM Pro",
    "SET-TEMP": -10,
    "CCD-TEMP": -10 + (frame % 3) / 10,
    FOCALLEN: 530,
    RA: target * 7.5 + frame / 10_000,
    DEC: 40 + frame / 10_000,
    FILTER: ["L", "R", "G", "B"][frame % 4]!,
    OBJECT: `Field ${target}`,
    OBJCTRA: `${target >> 1} ${target % 2 ? 30 : "00"} 00`,
    OBJCTDEC: "+40 00 00",
    OBJCTROT: 35,
    ROTATOR: 122.5,
    EQUINOX: 2000,
    SWCREATE: "N.I.N.A. 3.2.0.9001 (x64)",
  };
  const others = Array.from({ length: 35 }, (_, card): Keyword => [`OTHER${card}`, card + frame / 7]);
  return fitsFile([...Object.entries(keywords), ...others], { width: 16, height: 16, adu: new Uint16Array(256) });
}

function buildArchive(root: string): void {
  for (let night = 0; night < FOLDERS; night++) {
    const duskMs = Date.parse("2024-01-01T20:00:00Z") + night * DAY_MS;
    const dir = join(root, `Field ${night % TARGET_COUNT}`, new Date(duskMs).toISOString().slice(0, 10));
    mkdirSync(dir, { recursive: true });
    for (let frame = 0; frame < FRAMES_PER_FOLDER; frame++) {
      const startMs = duskMs + frame * 3 * MINUTE_MS;
      const stamp = new Date(startMs).toISOString().slice(0, 19).replace("T", "_").replaceAll(":", "-");
      writeFileSync(join(dir, `${stamp}_-10.00_120.00s_${frame}.fits`), frameFile(night, frame, startMs));
    }
  }
}

function walk(dir: string, onFile?: (path: string) => void): void {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    if (entry.isDirectory()) walk(join(dir, entry.name), onFile);
    else onFile?.(join(dir, entry.name));
  }
}

const header = Buffer.alloc(HEADER_BYTES);

function readHeaderBytes(path: string): void {
  const descriptor = openSync(path, "r");
  readSync(descriptor, header);
  closeSync(descriptor);
}

async function timeMs(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

interface Figures {
  readMs: number;
  firstMs: number;
  listMs: number;
  repeatMs: number;
}

/** One fresh server in a fresh observatory. Each baseline is timed beside the call that it is held against. */
async function measure(archive: string, projectDir: string, endpoint: string): Promise<Figures> {
  mkdirSync(projectDir);
  const client = new Client({ name: "bench", version: "0" });
  const args = [packagePath("dist/cli/main.js"), "mcp"];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: projectDir, env: { NINA_ENDPOINT: endpoint } }),
  );
  const importArchive = async (): Promise<void> => {
    const { data, text } = await toolCaller(client)("import_history", { path: archive });
    if (data?.frames !== FOLDERS * FRAMES_PER_FOLDER) throw new Error(`The count is wrong: ${text.slice(0, 500)}`);
  };
  try {
    const readMs = await timeMs(() => walk(archive, readHeaderBytes));
    const firstMs = await timeMs(importArchive);
    const [listsMs, repeatsMs]: [number[], number[]] = [[], []];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      listsMs.push(await timeMs(() => walk(archive)));
      repeatsMs.push(await timeMs(importArchive));
    }
    return { readMs, firstMs, listMs: median(listsMs), repeatMs: median(repeatsMs) };
  } finally {
    await client.close();
  }
}

/** Times the built server: run `npm run build` first. The files are in the system's cache, which is the hardest case. */
export async function run(): Promise<boolean> {
  const scratch = mkdtempSync(join(tmpdir(), "nina-bench-"));
  const archive = join(scratch, "archive");
  const served = await serve(new Simulator({ imagesDir: scratch }), { port: 0, speed: 0 });
  const rounds: Figures[] = [];
  try {
    buildArchive(archive);
    for (let round = 0; round < ROUNDS; round++)
      rounds.push(await measure(archive, join(scratch, `${round}`), served.endpoint));
  } finally {
    await served.close();
    rmSync(scratch, { recursive: true, force: true });
  }
  const middle = (figure: keyof Figures): number => median(rounds.map((round) => round[figure]));
  const judge = (
    what: string,
    figure: keyof Figures,
    baseline: keyof Figures,
    against: string,
    most: number,
  ): boolean => {
    const ratio = median(rounds.map((round) => round[figure] / round[baseline]));
    console.log(
      `  ${ratio <= most ? "met" : "MISSED"}: ${what} ${middle(figure).toFixed(0)} ms, ${ratio.toFixed(2)} x ${against} ` +
        `(${middle(baseline).toFixed(0)} ms); at most ${most} x`,
    );
    return ratio <= most;
  };
  console.log(`import_history, ${FOLDERS * FRAMES_PER_FOLDER} FITS files in ${FOLDERS} folders`);
  const first = judge("first import", "firstMs", "readMs", "reading each header's bytes", TARGETS.first);
  const repeat = judge("repeat", "repeatMs", "listMs", "listing the folders", TARGETS.repeat);
  return first && repeat;
}
