// A season's first night and the morning after it, through the real tool server, in a folder that it may fill.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { sumBy } from "es-toolkit";
import { z } from "zod";
import { UserError } from "../../mcp/base/errors.ts";
import { packagePath, packageVersion } from "../../mcp/base/files.ts";
import { type ToolCaller, toolCaller } from "../../mcp/base/tool-caller.ts";
import { serve, type Simulator } from "../../simulator/index.ts";
import { hourOf, watchNight } from "./night.ts";
import { AFTERNOON, DATE, FINISHED, setStage, WISHLIST } from "./stage.ts";

const REPLANNING_SPEED = 10;
const NAME_WIDTH = 14;
const BAR_WIDTH = 10;

const previewSchema = z.object({
  blocks: z.array(z.object({ target: z.string(), start: z.string(), end: z.string(), reason: z.string() })),
});
const seasonSchema = z.object({
  targets: z.array(
    z.object({
      name: z.string(),
      goals: z.array(z.object({ hours_wanted: z.number(), hours_kept: z.number() })),
      finished: z.boolean(),
      likely_done: z.string().nullable(),
    }),
  ),
});

const chapter = (title: string): void => console.log(`\n${title}\n`);
const indented = (text: string): void => console.log(text.trimEnd().replace(/^/gm, "  "));

async function startNight(call: ToolCaller): Promise<void> {
  for (const { target, start, end, reason } of previewSchema.parse((await call("run_night")).data).blocks)
    indented(`${hourOf(start)}-${hourOf(end)}  ${target.padEnd(NAME_WIDTH)}${reason}`);
}

/** The simulator's own verdict, which owes nothing to the tools. */
function judgeSafety({ referee }: Simulator): boolean {
  const { violations, stowed, warm } = referee.finish();
  indented(`The mount is ${stowed ? "parked" : "NOT parked"} and the camera is ${warm ? "warm" : "NOT warm"}.`);
  for (const { rule, message } of violations) indented(`Safety rule ${rule} broken: ${message}`);
  indented(
    `The simulator's referee watched every move, and found ${violations.length} violations of its safety rules.`,
  );
  return stowed && warm && violations.length === 0;
}

/** Gives the names of the targets that are complete. */
async function showSeason(call: ToolCaller): Promise<string[]> {
  const { targets } = seasonSchema.parse((await call("get_season")).data);
  for (const { name, goals, finished, likely_done } of targets) {
    const [kept, wanted] = [sumBy(goals, (goal) => goal.hours_kept), sumBy(goals, (goal) => goal.hours_wanted)];
    const bar = "#".repeat(Math.round(BAR_WIDTH * Math.min(1, kept / wanted))).padEnd(BAR_WIDTH, ".");
    const hours = `${kept.toFixed(1)} of ${wanted.toFixed(0).padStart(2)} h`;
    const outlook = finished ? "complete" : likely_done ? `likely done ${likely_done}` : "will not finish this season";
    indented(`${name.padEnd(NAME_WIDTH)}${bar}  ${hours}  ${outlook}`);
  }
  return targets.filter(({ finished }) => finished).map(({ name }) => name);
}

async function tell(simulator: Simulator, call: ToolCaller, dir: string): Promise<void> {
  console.log(`A season's first night, on a simulated N.I.N.A. Its files go to ${dir}`);
  chapter("1. You write the hours that you want in PLAN.md.");
  indented(WISHLIST);
  chapter(`2. In the evening of ${DATE}, the night is planned and started.`);
  await startNight(call);
  chapter("3. You sleep.");
  await watchNight(simulator, call, indented);
  await call("write_report", { date: DATE });
  chapter("4. You wake up.");
  const wasSafe = judgeSafety(simulator);
  chapter(`5. ${FINISHED} is ready to stack: nina-planner export ${FINISHED} --siril`);
  indented((await call("export_frames", { target: FINISHED, format: "siril" })).text);
  chapter("6. The rest goes on by itself, night after night: nina-planner season");
  const finished = await showSeason(call);
  console.log(
    "\nTo watch and steer this night in a browser: nina-planner demo --web (in a checkout: npm run demo -- --web)",
  );
  console.log(`Open the report: ${join(dir, "report.html")}`);
  if (!wasSafe || !finished.includes(FINISHED)) throw new UserError("The demo night did not end as it should.");
}

export async function runDemo(dir: string): Promise<void> {
  const simulator = setStage(dir, AFTERNOON);
  const served = await serve(simulator, { speed: 0 });
  const client = new Client({ name: "nina-planner demo", version: packageVersion() });
  const call: ToolCaller = async (name, input) => {
    // A new plan stops the sequence first, and N.I.N.A. takes time to obey.
    if (name === "run_night" && simulator.isSequenceRunning) served.setSpeed(REPLANNING_SPEED);
    const reply = await toolCaller(client)(name, input).finally(() => served.setSpeed(0));
    if (reply.isError) throw new UserError(`${name} failed: ${reply.text}`);
    return reply;
  };
  try {
    // Of the owner's environment the server gets only the basics, so no setting can point it at a real telescope.
    const env = { NINA_ENDPOINT: served.endpoint };
    const args = [packagePath("dist/cli/main.js"), "mcp"];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: dir, env }));
    await tell(simulator, call, dir);
  } finally {
    await client.close();
    await served.close();
  }
}
