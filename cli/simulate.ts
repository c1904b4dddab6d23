import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InvalidArgumentError, type Command } from "commander";
import { readText } from "../mcp/base/files.ts";
import type { ScenarioInput } from "../simulator/index.ts";

interface SimulateOptions {
  port: number;
  speed: number;
  start?: number;
  images?: string;
  scenario?: string;
  replay?: string;
  world?: string;
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

function parseSpeed(text: string): number {
  const speed = text.trim() === "" ? NaN : Number(text);
  if (!(speed >= 0 && speed <= 1e6)) throw new InvalidArgumentError("Give a speed from 0 to 1000000, such as 60.");
  return speed;
}

function parseStart(text: string): number {
  const startMs = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:?\d\d)$/.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(startMs))
    throw new InvalidArgumentError("Give a time with its zone, such as 2026-10-08T19:00:00-05:00.");
  return startMs;
}

function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    const where = position ? `, line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new Error(`${path}${where} is not valid JSON: ${message}`);
  }
}

async function printReplay({ replay: sequencePath, world: worldPath }: SimulateOptions): Promise<void> {
  if (!sequencePath || !worldPath) throw new Error("Give both --replay X.sequence.json and --world X.expected.json.");
  const { replay } = await import("../simulator/index.ts");
  console.log(JSON.stringify(await replay(readText(sequencePath), readJson(worldPath)), null, 2));
}

async function serveSimulator(options: SimulateOptions): Promise<void> {
  const { narrate, parseScenario, serve, Simulator } = await import("../simulator/index.ts");
  const scenario = options.scenario ? (readJson(options.scenario) as ScenarioInput) : {};
  // A bad scenario should leave no empty image folder behind.
  parseScenario(scenario);
  const imagesDir = options.images ?? mkdtempSync(join(tmpdir(), "nina-simulator-"));
  const simulator = new Simulator({ scenario, startMs: options.start, imagesDir });
  narrate(simulator, console.log);
  const served = await serve(simulator, options).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(`Port ${options.port} is in use. Choose another with --port, or give 0 for any free one.`);
  });
  console.log(`Simulated N.I.N.A. is listening on ${served.endpoint}`);
  console.log(
    `Its clock reads ${simulator.world.sky.zone.iso(simulator.startMs)} and runs at ${options.speed} times real speed.`,
  );
  console.log(`Images go to ${simulator.imagesDir}`);
  console.log(`The referee's findings are at http://${served.endpoint}/simulator/referee`);
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  await served.close();
  console.log(`Frames saved: ${simulator.frames.length}. Violations: ${simulator.referee.violations.length}.`);
}

export function addSimulateCommand(program: Command): void {
  program
    .command("simulate")
    .description("Serve a simulated N.I.N.A. on 127.0.0.1, or replay an engine trace")
    .option("--port <number>", "port to listen on; 0 picks a free one", parsePort, 1888)
    .option("--speed <number>", "simulated seconds for each real second", parseSpeed, 1)
    .option("--start <time>", "the clock's first reading, in ISO 8601 with a zone (default: now)", parseStart)
    .option("--images <folder>", "where frames are saved (default: a new temporary folder)")
    .option("--scenario <file>", "JSON file with the site, rig, weather and faults")
    .option("--replay <file>", "run this sequence file in the trace's world, and print what happened")
    .option("--world <file>", "the trace for --replay")
    .action(async (options: SimulateOptions, command: Command) => {
      try {
        await (options.replay || options.world ? printReplay(options) : serveSimulator(options));
      } catch (error) {
        command.error((error as Error).message);
      }
    });
}
