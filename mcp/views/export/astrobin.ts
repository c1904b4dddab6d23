// The acquisition CSV of AstroBin's edit form. It takes no names and no quoting, and an unknown column fails it whole.
import { stringify } from "csv-stringify/sync";
import { median, round, uniq } from "es-toolkit";
import { UserError } from "../../base/errors.ts";
import { readTextIfPresent, writeWhole } from "../../base/files.ts";
import { groupsInOrder, itemAt } from "../../base/lists.ts";
import { quote } from "../../base/quote.ts";
import { nightDate } from "../../base/time.ts";
import type { Frame } from "../../frames/frame.ts";
import type { Light } from "../../frames/lights.ts";
import { nominalSeconds, type Terms } from "../../planner/calibration-needs.ts";
import { slotOf } from "../../planner/wheel.ts";
import type { Batch } from "./batches.ts";

const HEADER = "date,filter,number,duration,binning,gain,sensorCooling,fNumber,darks,flats,flatDarks,bias";
const MOST_BINNING = 4;
const SHORTEST_SECONDS = 0.0001;

const secondsOf = ({ exposure }: Frame): number =>
  Math.max(round(nominalSeconds(exposure.seconds), 4), SHORTEST_SECONDS);

/** One row for each night, filter, length, gain and binning. `lights` may include archived ones, which have no batch. */
export function astrobinCsv(
  lights: Light[],
  batches: Batch[],
  { rig, list }: Terms,
): { csv: string; advice: string[] } {
  const batchOf = new Map(batches.flatMap((batch) => batch.set.lights.map((light) => [light, batch] as const)));
  const idOf = (filter: string | undefined): number | undefined =>
    slotOf(filter || undefined, rig.profile, list).settings.astrobinId;
  const { focalRatio } = rig.profile.optics;
  const rows = groupsInOrder(lights, ({ frame, filter }) => {
    const { gain, binning } = frame.exposure;
    return JSON.stringify([nightDate(frame.startMs, rig.zone), filter, secondsOf(frame), gain, binning]);
  }).map((same) => {
    const { frame, filter } = itemAt(same, 0);
    const { gain, binning } = frame.exposure;
    const cooledC = same.flatMap(({ frame: { setpointC, cameraTempC } }) =>
      setpointC === null ? [] : (cameraTempC ?? []),
    );
    const own = uniq(same.flatMap((light) => batchOf.get(light) ?? []));
    const count = (frames: (batch: Batch) => Frame[]): number | undefined =>
      uniq(own.flatMap(frames)).length || undefined;
    return {
      date: nightDate(frame.startMs, rig.zone),
      filter: idOf(filter),
      number: same.length,
      duration: secondsOf(frame),
      binning: binning && binning <= MOST_BINNING ? binning : undefined,
      gain: gain && round(gain, 2),
      sensorCooling: cooledC.length > 0 ? Math.round(median(cooledC)) : undefined,
      fNumber: focalRatio ? round(focalRatio, 2) : undefined,
      darks: count(({ setup }) => setup.darks),
      flats: count(({ flats }) => flats.frames),
      flatDarks: count(({ darkFlats }) => darkFlats),
      bias: count(({ setup }) => setup.bias),
    };
  });
  const unknown = uniq(lights.flatMap(({ filter }) => filter || [])).filter((filter) => idOf(filter) === undefined);
  const advice = ["Paste its text into the image's edit form on AstroBin, where it replaces the sessions."];
  if (unknown.length > 0) {
    advice.push(
      `The filter cell is empty for ${unknown.map((name) => quote(name, 40)).join(", ")}. Under Filters: in PLAN.md, ` +
        'add "astrobin" and the number from the address of the filter\'s page on AstroBin.',
    );
  }
  // The form would take a last line break for a row.
  return { csv: stringify(rows, { header: true, columns: HEADER.split(","), eof: false }), advice };
}

export function saveAstrobinCsv(path: string, csv: string): void {
  const old = readTextIfPresent(path);
  if (old && !old.startsWith(HEADER)) throw new UserError(`${path} is not an earlier export. Give another name.`);
  writeWhole(path, csv);
}
