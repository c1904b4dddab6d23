// frame_target's answer.
import { wrap } from "../../base/angles.ts";
import { UserError } from "../../base/errors.ts";
import type { Context } from "../../context.ts";
import type { Answer } from "../../model/answer.ts";
import type { CountingRig } from "../../model/rig.ts";
import type { Pane } from "../../model/target.ts";
import { isFault } from "../../nina/client.ts";
import { readRig } from "../../nina/rig.ts";
import { NO_FIELD, type Optics } from "../../planner/framing.ts";
import { isComet, opticsOf, subjectOf } from "../../planner/locate.ts";
import { lookUp, objectLabel } from "../../sky/catalogue.ts";
import { recallRig } from "../../store/evidence.ts";
import { parseWishlist } from "../../wishlist/index.ts";
import type { Wish } from "../../wishlist/types.ts";
import { describeLayout, type Framing, frameSubject, hasBetter, type KnownOptics } from "./frame.ts";

export interface FrameRequest {
  target?: string | null;
  ra_hours?: number | null;
  dec_deg?: number | null;
  rows?: number | null;
  columns?: number | null;
  overlap_percent?: number | null;
  position_angle_deg?: number | null;
  field_arcmin?: number[] | null;
  chart?: boolean | null;
}

const MOST_PANES_IN_TEXT = 36;

/** The target is read as a line of `PLAN.md` is, so it may name a pair, a comet or a mosaic. */
function readTarget(text: string): Wish {
  if (lookUp(text).object) return { target: { name: text }, goals: [] };
  const [wish, another] = parseWishlist(`- ${text}`).wishes;
  if (another) throw new UserError('Name one target, or a pair as in "M81 & M82".');
  if (wish?.skip) throw new UserError(wish.skip);
  return wish ?? { target: { name: text }, goals: [] };
}

function toWish({ target, ra_hours, dec_deg, rows, columns, overlap_percent, position_angle_deg }: FrameRequest): Wish {
  const name = target?.replace(/\s+/g, " ").trim() ?? "";
  const at = ra_hours != null && dec_deg != null ? { raHours: wrap(ra_hours, 24), decDeg: dec_deg } : undefined;
  if (!at && (!name || ra_hours != null || dec_deg != null))
    throw new UserError("Give target, or both ra_hours and dec_deg.");
  const wish = at ? { target: { name, at }, goals: [] } : readTarget(name);
  const grid = rows != null || columns != null ? { rows: rows ?? 1, columns: columns ?? 1 } : wish.mosaic;
  const overlapPercent = overlap_percent ?? wish.mosaic?.overlapPercent;
  return {
    ...wish,
    target: {
      ...wish.target,
      angleDeg: position_angle_deg == null ? wish.target.angleDeg : wrap(position_angle_deg, 360),
    },
    mosaic: grid ? { ...grid, overlapPercent } : undefined,
  };
}

/** Framing is done by day, when N.I.N.A. is often closed. */
async function findRig({ nina, projectDir }: Context, notes: string[]): Promise<CountingRig | undefined> {
  try {
    return await readRig(nina);
  } catch (error) {
    if (!isFault(error, "down", "starting")) throw error;
    const recalled = recallRig(projectDir);
    if (recalled) notes.push("N.I.N.A. does not answer, so this is the rig of the last night.");
    return recalled && { ...recalled, nowMs: Date.now() };
  }
}

/** A field that is given belongs to another rig, which is taken to turn as it needs. */
async function findOptics(
  { field_arcmin }: FrameRequest,
  needsClock: boolean,
  context: Context,
  notes: string[],
): Promise<{ optics: KnownOptics; nowMs: number }> {
  const [width, height] = field_arcmin ?? [];
  const rig = !field_arcmin || needsClock ? await findRig(context, notes) : undefined;
  const nowMs = rig?.nowMs ?? Date.now();
  if (width && height) return { optics: { fieldDeg: [width / 60, height / 60], rotates: true }, nowMs };
  if (!rig)
    throw new UserError("N.I.N.A. does not answer, so the field is unknown. Start it, or give field_arcmin (--field).");
  const { fieldDeg, ...turning } = opticsOf({ rig, cameraAngleDeg: context.settings.cameraAngleDeg });
  if (!fieldDeg) throw new UserError(`${NO_FIELD} Or give field_arcmin (--field).`);
  return { optics: { fieldDeg, ...turning }, nowMs };
}

function verdictOf(framing: Framing): string {
  const { fits, shown, panes, grid, fieldDeg } = framing;
  const field = `The field is ${fieldDeg.map((side) => `${Number((side * 60).toFixed(1))}′`).join(" × ")}.`;
  if (shown.length === 0) return field;
  if (fits === null) return `${field} The catalogue does not have its size.`;
  if (panes.length > grid.rows * grid.columns)
    return `${field} They do not fit one field, so each gets a block of its own.`;
  return `${field} It ${fits ? "fits" : "does not fit"} ${describeLayout(framing)}.`;
}

function describePane({ row, column, at, angleDeg = 0 }: Pane): string {
  return `  Row ${row}, column ${column}: RA ${at.raHours.toFixed(5)} h, Dec ${at.decDeg.toFixed(4)}°, angle ${Number(angleDeg.toFixed(2))}°`;
}

function turningNote(angleDeg: number, { rotates, cameraAngleDeg = 0 }: Optics): string[] {
  if (rotates || Math.abs(wrap(angleDeg - cameraAngleDeg + 90, 180) - 90) < 1) return [];
  return [`This rig has no rotator. For ${angleDeg}°, turn the camera by hand and set NINA_CAMERA_ANGLE=${angleDeg}.`];
}

export async function frameTarget(request: FrameRequest, context: Context): Promise<Answer> {
  const wish = toWish(request);
  const notes: string[] = [];
  const { optics, nowMs } = await findOptics(request, isComet(wish.target), context, notes);
  const { fieldDeg } = optics;
  const subject = subjectOf(wish, notes, context.projectDir, nowMs);
  const framing = frameSubject(wish, subject, optics, request.overlap_percent ?? undefined);
  const { fits, panes, line, suggested, bestAngleDeg } = framing;
  const isBetter = hasBetter(framing);
  notes.push(...turningNote(isBetter ? suggested.angleDeg : framing.angleDeg, optics));
  const title = subject.comet?.name ?? (subject.object ? objectLabel(subject.object) : subject.target.name);
  const verdict = verdictOf(framing);
  const more = panes.length - MOST_PANES_IN_TEXT;
  const text = [
    `${title}. ${verdict}`,
    ...panes.slice(0, MOST_PANES_IN_TEXT).map(describePane),
    ...(more > 0 ? [`  and ${more} more`] : []),
    `For PLAN.md: ${line}`,
    ...(isBetter ? [`Suggested, ${describeLayout(suggested)}: ${suggested.line}`] : []),
    ...(isBetter && suggested.panes.length > 1 && bestAngleDeg
      ? [`A single field holds the most at PA ${bestAngleDeg}.`]
      : []),
    ...notes,
  ].join("\n");
  const data = {
    name: title,
    fits,
    field_arcmin: fieldDeg.map((side) => Number((side * 60).toFixed(2))),
    size_arcmin: subject.object?.sizeArcmin ? Number(subject.object.sizeArcmin.toFixed(1)) : null,
    panes: panes.map(({ row, column, at, angleDeg }) => ({
      row,
      column,
      ra_hours: at.raHours,
      dec_deg: at.decDeg,
      position_angle_deg: angleDeg,
    })),
    line,
    suggested_angle_deg: bestAngleDeg,
    suggested: {
      position_angle_deg: suggested.angleDeg,
      rows: suggested.grid.rows,
      columns: suggested.grid.columns,
      line: suggested.line,
    },
    notes,
  };
  if (!request.chart) return { text, data };
  const [{ drawFraming }, { rasterise }] = await Promise.all([import("./svg.ts"), import("../chart/png.ts")]);
  return { text, data, picture: { mimeType: "image/png", bytes: rasterise(drawFraming(framing, title, verdict)) } };
}
