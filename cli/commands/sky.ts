import { type Command, InvalidArgumentError } from "commander";
import { show } from "./show.ts";

const BRIGHTEST_SHOWN = 5;

function number(text: string): number {
  const value = Number(text.replace(/[%°]$/, "").replace(",", "."));
  if (!text.trim() || !Number.isFinite(value)) throw new InvalidArgumentError("Give a number.");
  return value;
}

function pair(text: string): number[] {
  const sides = text.split(/[x×]/i);
  if (sides.length !== 2) throw new InvalidArgumentError("Give the width and the height with an x between them.");
  return sides.map(number);
}

interface FrameOptions {
  mosaic?: number[];
  overlap?: number;
  angle?: number;
  field?: number[];
}

async function updateComets(): Promise<void> {
  const { COMETS_URL, downloadComets } = await import("../../mcp/feeds/comets-download.ts");
  const { path, count } = await downloadComets(process.cwd(), process.env.NINA_COMETS_URL?.trim() || COMETS_URL);
  console.log(`Saved the orbits of ${count} comets, from the Minor Planet Center, in ${path}.`);
  const [{ brightestFirst }, { readComets }] = await Promise.all([
    import("../../mcp/sky/comet-orbit.ts"),
    import("../../mcp/feeds/comets.ts"),
  ]);
  console.log("The brightest today, by formula:");
  for (const { comet, magnitude } of brightestFirst(readComets(process.cwd())?.comets ?? [], Date.now()).slice(
    0,
    BRIGHTEST_SHOWN,
  )) {
    console.log(`  ${comet.name}, magnitude ${magnitude?.toFixed(1) ?? "unknown"}`);
  }
}

export function addSkyCommands(program: Command): void {
  program
    .command("frame")
    .description("draw the sensor over a target, and suggest an angle or a mosaic")
    .argument("<target...>", "a name, a pair such as M81 and M82, or a position")
    .option("--mosaic <CxR>", "columns and rows, such as 3x2", pair)
    .option("--overlap <percent>", "of each side (default: 20)", number)
    .option("--angle <degrees>", "of the frame's top, east of north", number)
    .option("--field <WxH>", "another rig's field in arcminutes, such as 150x100", pair)
    // A southern declination begins with a minus sign.
    .allowUnknownOption()
    .action((words: string[], { mosaic, overlap, angle, field }: FrameOptions) => {
      const unknown = words.find((word) => /^--?[a-z]/i.test(word));
      if (unknown) program.error(`error: unknown option '${unknown}'`);
      return show("frame_target", {
        target: words.join(" "),
        columns: mosaic?.[0],
        rows: mosaic?.[1],
        overlap_percent: overlap,
        position_angle_deg: angle,
        field_arcmin: field,
        chart: true,
      });
    });
  program.command("comets").description("download the orbits of comets into CometEls.txt").action(updateComets);
}
