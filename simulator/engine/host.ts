import type { Exposure, FrameLabel } from "../files/frame.ts";
import type { Journal } from "../journal.ts";
import type { Accessories } from "../rig/accessories.ts";
import type { Camera } from "../rig/camera.ts";
import type { Dome } from "../rig/dome.ts";
import type { Mount } from "../rig/mount.ts";
import type { Solver } from "../rig/solver.ts";
import type { Token } from "../token.ts";
import type { World } from "../world/world.ts";
import type { FocusRun } from "./procedures/autofocus.ts";

/** The public side of a driver, so that a replay can put a stand-in in its place. */
type Commands<T> = { [Key in keyof T]: T[Key] };

export interface Equipment {
  mount: Omit<Commands<Mount>, "stopSlew">;
  camera: Commands<Camera>;
  solver: Commands<Solver>;
  accessories: Commands<Accessories>;
  dome: Commands<Dome>;
  images: { folderExists(): boolean; save(exposure: Exposure, label: FrameLabel): void };
}

/** What triggers remember across sequences, until N.I.N.A. closes. */
export class ImagingHistory {
  /** Lights and snapshots. */
  readonly images: Exposure[] = [];
  readonly onLight = new Set<(exposure: Exposure) => void>();
  lastFocusRun: FocusRun | undefined;
  lastFocus: { imageCount: number; atMs: number; filter: string; temperatureC: number } | undefined;

  add(exposure: Exposure): void {
    if (exposure.type === "LIGHT" || exposure.type === "SNAPSHOT") this.images.push(exposure);
    if (exposure.type === "LIGHT") for (const listener of this.onLight) listener(exposure);
  }

  noteFocus(world: World): void {
    const conditions = { atMs: world.clock.nowMs, filter: world.filterName(), temperatureC: world.focuserC() };
    this.lastFocus = { imageCount: this.images.length, ...conditions };
  }

  lightsSinceFocus(): Exposure[] {
    return this.images.slice(this.lastFocus?.imageCount ?? 0).filter((image) => image.type === "LIGHT");
  }
}

/** All that a sequence can see and command. */
export interface Host extends Equipment {
  world: World;
  journal: Journal;
  history: ImagingHistory;
  /** The token of steps that cannot be cancelled. Only the end of the process stops them. */
  lifetime: Token;
  /** For a trace that was recorded without these procedures' steps. */
  inOneCall?: Partial<Record<"centre" | "autofocus", (token: Token) => Promise<boolean>>>;
}
