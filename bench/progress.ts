import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { linkSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { packagePath } from "../mcp/base/files.ts";
import { releasedLayouts } from "../mcp/frames/layout.ts";
import type { PlanProgress } from "../mcp/frames/progress.ts";
import { DAY_MS, MINUTE_MS, sleep } from "../mcp/base/time.ts";
import { toolCaller } from "../mcp/base/tool-caller.ts";
import { serve, Simulator } from "../simulator/index.ts";

const FRAMES_PER_FOLDER = 100;
const PLANS = 10;
const MANY_TARGETS = 100;
const REPEATS = 5;
const REPORT_MS = 100;
export const NOW_MS = Date.parse("2026-11-09T23:00:00Z");
const TARGETS = { firstCall: 5, repeatCall: 1, peakMb: 200, toolListMs: 1000, manyTargets: 1.5, planningMb: 400 };
// Timer noise and garbage collection make a tenfold archive cost a little more or less than tenfold.
const LINEAR_SLACK = 1.25;

interface Figures {
  baselineMs: number;
  firstMs: number;
  repeatMs: number;
  peakMb: number;
  readerMb: number;
  toolListMs: number;
}

interface Summary extends Figures {
  firstRatio: number;
  repeatRatio: number;
}

const idOf = (plan: number): string => `plan-${String(plan).padStart(12, "0")}`;
const raHoursOf = (plan: number): number => (20.73 + plan / 4 + Math.floor(plan / 96) / 8) % 24;
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const memoryText = (serverMb: number, readerMb: number): string =>
  `peak memory ${serverMb.toFixed(0)} MB in the server and ${readerMb.toFixed(0)} MB in its reader`;

async function timed<T>(work: () => T | Promise<T>): Promise<{ ms: number; result: T }> {
  const startMs = performance.now();
  const result = await work();
  return { ms: performance.now() - startMs, result };
}

/** A folder a night, shared among ten plans, with every fifth night's frames darks. Returns plan 1's lights. */
export function buildArchive(root: string, folders: number, plans = PLANS): string[] {
  const header = releasedLayouts(",").get(35)!.columns.join(",");
  const lights: string[] = [];
  // With a hundred plans, the nights of darks must not always fall to the same ones.
  const planOf = (night: number): number => (plans === PLANS ? night : night - Math.ceil(night / 5)) % plans;
  for (let night = 0; night < folders; night++) {
    const type = night % 5 === 0 ? "DARK" : "LIGHT";
    const duskMs = NOW_MS - (folders - night) * DAY_MS;
    const dir = join(root, new Date(duskMs).toISOString().slice(0, 10), `NGC 7000 (${idOf(planOf(night))}-1)`, type);
    mkdirSync(dir, { recursive: true });
    const paths: string[] = [];
    const rows = Array.from({ length: FRAMES_PER_FOLDER }, (_, frame) => {
      const utc = new Date(duskMs + frame * 3 * MINUTE_MS).toISOString();
      const stamp = utc.slice(0, 19).replace("T", "_").replaceAll(":", "-");
      const path = join(dir, `${stamp}_L_-10.00_120.00s_${String(frame).padStart(4, "0")}.fits`);
      // Links are quicker to make than files, and list alike.
      if (frame === 0) writeFileSync(path, "");
      else linkSync(paths[0]!, path);
      paths.push(path);
      return (
        `${frame},${path.replaceAll("\\", "/")},L,${utc.slice(0, 16).replace("T", " ")},120,1x1,-10,-10,100,50,` +
        `257.3303,537.0365,527,368,65535,${800 + frame},2.${1000 + frame},0.164,NaN,NaN,0.23,0.${3700 + frame},0.17,` +
        `0.2805,0.1549,0.2556,24287,11.5,NaN,West,1.1832,${utc.replace("Z", "1337Z")},${raHoursOf(planOf(night)) * 15},44.33,${type}`
      );
    });
    writeFileSync(join(dir, "ImageMetaData.csv"), [header, ...rows, ""].join("\r\n"));
    if (type === "LIGHT" && planOf(night) === 1) lights.push(...paths);
  }
  return lights;
}

/** A line for each of the archive's first plans. */
export const wishlistOf = (targets: number, hours: number): string =>
  Array.from({ length: targets }, (_, index) => {
    const place = `RA ${raHoursOf(index).toFixed(3)}h Dec 44.33`;
    return `- Field ${index} ${place} L 120s ${hours}h id=${idOf(index)}`;
  }).join("\n");

/** The least that any counter must do: list the folders, read their CSVs, and split them into cells. */
function baseline(dir: string): number {
  let cells = 0;
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    if (entry.isDirectory()) cells += baseline(join(dir, entry.name));
    else if (entry.name.endsWith(".csv")) {
      for (const line of readFileSync(join(dir, entry.name), "utf8").split("\r\n")) cells += line.split(",").length;
    }
  }
  return cells;
}

/** A server as a client starts it. It and the process that reads its images report their peak memory as they go. */
function freshServer(
  projectDir: string,
  endpoint: string,
): { client: Client; transport: StdioClientTransport; peakMb(of?: "server" | "reader"): number } {
  const peaksDir = mkdtempSync(join(projectDir, "peaks-"));
  const reportPeak =
    'import { renameSync, writeFileSync } from "node:fs";' +
    `const file = ${JSON.stringify(peaksDir)} + (process.send ? "/reader" : "/server");` +
    'const report = () => (writeFileSync(file, String(process.resourceUsage().maxRSS)), renameSync(file, file + ".kb"));' +
    `setInterval(report, ${REPORT_MS}).unref(); process.on("exit", report);`;
  const client = new Client({ name: "bench", version: "0" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [packagePath("dist/cli/main.js"), "mcp"],
    cwd: projectDir,
    env: {
      NINA_ENDPOINT: endpoint,
      NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(reportPeak)}`,
      XDG_CACHE_HOME: join(projectDir, "cache"),
    },
  });
  const peakMb = (of = "server"): number => Number(readFileSync(join(peaksDir, `${of}.kb`), "utf8")) / 1024;
  return { client, transport, peakMb };
}

/** Before each repeat call a light is deleted, and the count must fall. */
async function measureServer(
  projectDir: string,
  endpoint: string,
  lights: string[],
): Promise<Omit<Figures, "baselineMs">> {
  const { client, transport, peakMb } = freshServer(projectDir, endpoint);
  const progressMs = async (): Promise<number> => {
    const { ms, result } = await timed(() => toolCaller(client)("get_plan_progress", { file_path: "plan.json" }));
    const counted = (result.data as PlanProgress | undefined)?.pointings[0]?.frame_types.light[0]?.acquired_count;
    if (counted !== lights.length) throw new Error(`Expected ${lights.length} lights: ${result.text.slice(0, 500)}`);
    return ms;
  };

  const repeatsMs: number[] = [];
  let [toolListMs, firstMs] = [NaN, NaN];
  try {
    toolListMs = (await timed(() => client.connect(transport).then(() => client.listTools()))).ms;
    firstMs = await progressMs();
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      rmSync(lights.pop()!);
      repeatsMs.push(await progressMs());
    }
  } finally {
    await client.close();
  }
  return { toolListMs, firstMs, repeatMs: median(repeatsMs), peakMb: peakMb(), readerMb: peakMb("reader") };
}

async function measure(folders: number, servers: number): Promise<Summary> {
  const imagesDir = join(mkdtempSync(join(tmpdir(), "nina-bench-")), "images");
  const projectDir = dirname(imagesDir);
  const lights = buildArchive(imagesDir, folders);
  const plan = {
    plan_id: idOf(1),
    pointings: [{ ra_hours: 20.98, dec_deg: 44.33 }],
    light_frames: [{ filter_name: "L", exposure_time_seconds: 120, total_count: 100_000 }],
    flat_frames: [{ filter_name: "L", total_count: 25 }],
    dark_frames: [{ exposure_time_seconds: 120, total_count: 30 }],
    bias_frames: [{ total_count: 50 }],
    quality: { max_hfr: 3 },
  };
  writeFileSync(join(projectDir, "plan.json"), JSON.stringify(plan));
  const served = await serve(new Simulator({ startMs: NOW_MS, imagesDir }), { port: 0, speed: 0 });
  try {
    const rounds: Figures[] = [];
    for (let round = 0; round < servers; round++) {
      const baselineMs = (await timed(() => baseline(imagesDir))).ms;
      rounds.push({ baselineMs, ...(await measureServer(projectDir, served.endpoint, lights)) });
    }
    const middle = (figure: keyof Figures): number => median(rounds.map((round) => round[figure]));
    // Each is held against the baseline just before it, since a machine's speed drifts.
    const ratio = (figure: keyof Figures): number => median(rounds.map((round) => round[figure] / round.baselineMs));
    return {
      firstRatio: ratio("firstMs"),
      repeatRatio: ratio("repeatMs"),
      baselineMs: middle("baselineMs"),
      firstMs: middle("firstMs"),
      repeatMs: middle("repeatMs"),
      peakMb: middle("peakMb"),
      readerMb: middle("readerMb"),
      toolListMs: middle("toolListMs"),
    };
  } finally {
    await served.close();
    rmSync(projectDir, { recursive: true, force: true });
  }
}

/** plan_night over 500,000 frames of a hundred targets, each time by a fresh server. */
export async function measurePlanning(): Promise<[string, boolean][]> {
  const projectDir = mkdtempSync(join(tmpdir(), "nina-bench-"));
  const imagesDir = join(projectDir, "images");
  buildArchive(imagesDir, 5000, MANY_TARGETS);
  const served = await serve(new Simulator({ startMs: NOW_MS, imagesDir }), { port: 0, speed: 0 });
  const plan = async (what: string, targets: number): Promise<{ ms: number; peakMb: number }> => {
    writeFileSync(join(projectDir, "PLAN.md"), wishlistOf(targets, 150));
    const { client, transport, peakMb } = freshServer(projectDir, served.endpoint);
    let [ms, planningMb] = [NaN, NaN];
    try {
      await client.connect(transport);
      ms = (await timed(() => client.callTool({ name: "plan_night" }, undefined, { timeout: 10 * MINUTE_MS }))).ms;
      await sleep(5 * REPORT_MS);
      planningMb = peakMb();
      const { data, text } = await toolCaller(client)("get_plan_progress", { target: `Field ${targets - 1}` });
      const counted = (data as PlanProgress | undefined)?.pointings[0]?.frame_types.light[0]?.acquired_count;
      if (counted !== 4000) throw new Error(`Expected 4000 lights: ${text.slice(0, 500)}`);
    } finally {
      await client.close();
    }
    console.log(
      `plan_night, 500000 frames, ${what}: ${ms.toFixed(0)} ms, ${memoryText(planningMb, peakMb("reader"))}; ` +
        `${peakMb().toFixed(0)} MB in the server after a second count`,
    );
    return { ms, peakMb: planningMb };
  };
  try {
    const first = await plan("1 target and a new ledger", 1);
    const pairs = [];
    // Each is held against the one just before it, since a machine's speed drifts.
    for (let round = 0; round < REPEATS; round++)
      pairs.push({ one: await plan("1 target", 1), many: await plan(`${MANY_TARGETS} targets`, MANY_TARGETS) });
    const ratio = median(pairs.map(({ one, many }) => many.ms / one.ms));
    const peakMb = Math.max(first.peakMb, ...pairs.flatMap(({ one, many }) => [one.peakMb, many.peakMb]));
    return [
      [
        `${MANY_TARGETS} targets within ${TARGETS.manyTargets} x one: ${ratio.toFixed(2)} x`,
        ratio <= TARGETS.manyTargets,
      ],
      [`planning under ${TARGETS.planningMb} MB: ${peakMb.toFixed(0)} MB`, peakMb < TARGETS.planningMb],
    ];
  } finally {
    await served.close();
    rmSync(projectDir, { recursive: true, force: true });
  }
}

function print(frames: number, summary: Summary): void {
  const { baselineMs, firstMs, firstRatio, repeatMs, repeatRatio, peakMb, readerMb } = summary;
  const beside = (ms: number, ratio: number): string => `${ms.toFixed(0)} ms (${ratio.toFixed(2)} x)`;
  console.log(
    `get_plan_progress, ${frames} frames: baseline ${baselineMs.toFixed(0)} ms, ` +
      `first call ${beside(firstMs, firstRatio)}, repeat after a deletion ${beside(repeatMs, repeatRatio)}, ` +
      memoryText(peakMb, readerMb),
  );
}

/** Times the built server: run `npm run build` first. Each figure is a median over fresh servers. */
export async function run(): Promise<boolean> {
  const small = await measure(500, 11);
  print(500 * FRAMES_PER_FOLDER, small);
  console.log(`server start to tool list: ${small.toolListMs.toFixed(0)} ms`);
  const large = await measure(5000, 3);
  print(5000 * FRAMES_PER_FOLDER, large);

  const targets: [string, boolean][] = [
    [`first call within ${TARGETS.firstCall} x the baseline`, small.firstRatio <= TARGETS.firstCall],
    [`repeat call within ${TARGETS.repeatCall} x the baseline`, small.repeatRatio <= TARGETS.repeatCall],
    [`under ${TARGETS.peakMb} MB`, small.peakMb < TARGETS.peakMb],
    [`tool list within ${TARGETS.toolListMs} ms`, small.toolListMs < TARGETS.toolListMs],
    ...(["firstMs", "repeatMs", "peakMb"] as const).map((figure): [string, boolean] => [
      `${figure} linear: ${(large[figure] / small[figure]).toFixed(1)} x for 10 x the frames`,
      large[figure] <= 10 * LINEAR_SLACK * small[figure],
    ]),
    ...(await measurePlanning()),
  ];
  for (const [target, met] of targets) console.log(`  ${met ? "met" : "MISSED"}: ${target}`);
  return targets.every(([, met]) => met);
}
