// Siril matches nothing itself, and stacks whatever is in `lights`. So each tree holds only what belongs together.
import { uniq } from "es-toolkit";
import { groupsInOrder, itemAt } from "../../base/lists.ts";
import type { Batch } from "./batches.ts";
import { isMosaic, Layout, lightsOf } from "./layout.ts";
import { nameGiver, pathPart } from "./names.ts";

/** Siril cannot stack a single frame. */
const FEWEST_FRAMES = 2;

function treeName(batch: Batch): string {
  const { set, setup, flats } = batch;
  return [
    isMosaic(batch) && `pane${set.pointingIndex}`,
    set.exposure.filter && pathPart(set.exposure.filter),
    setup.name,
    flats.night ? `flats-${flats.night}` : "no-flats",
  ]
    .filter(Boolean)
    .join("_");
}

/** Each set of flats has a number, since two may be of one night. */
function treesOf(batches: Batch[]): Batch[][] {
  const flatSets = uniq(batches.map(({ flats }) => flats));
  return groupsInOrder(batches, ({ set, setup, flats }) =>
    JSON.stringify([set.pointingIndex, set.exposure.filter, setup.name, flatSets.indexOf(flats)]),
  );
}

export function sirilLayout(batches: Batch[]): Layout {
  const layout = new Layout();
  const unique = nameGiver();
  layout.advice.push("Make each of these Siril's working folder in turn, and run its preprocessing script:");
  for (const tree of treesOf(batches)) {
    const first = itemAt(tree, 0);
    const { flats, setup, darkFlats } = first;
    // One master is taken from all the flats, so dark flats will do only if those have one length.
    const isOneLength = uniq(flats.frames.map(({ exposure }) => exposure.seconds)).length === 1;
    const folders = Object.entries({
      lights: tree.flatMap(lightsOf),
      flats: flats.frames,
      darks: setup.darks,
      biases: isOneLength && darkFlats.length >= FEWEST_FRAMES ? darkFlats : setup.bias,
    });
    const name = unique(treeName(first));
    for (const [folder, frames] of folders) layout.add(`${name}/${folder}`, frames);
    const counts = folders.map(([folder, frames]) => `${frames.length} ${folder}`).join(", ");
    const isShort = folders.some(([, frames]) => frames.length < FEWEST_FRAMES);
    layout.advice.push(`- ${name}: ${counts}${isShort ? ". The stock script needs two of each" : ""}`);
  }
  return layout;
}
