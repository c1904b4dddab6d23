import { ImagingHistory, type Host } from "./engine/host.ts";
import { Sequencer } from "./engine/sequencer.ts";
import { ImageStore } from "./files/store.ts";
import { Journal } from "./journal.ts";
import { Accessories } from "./rig/accessories.ts";
import { Camera } from "./rig/camera.ts";
import { Dome } from "./rig/dome.ts";
import { Mount } from "./rig/mount.ts";
import { Solver } from "./rig/solver.ts";
import { CANCELLED, Token } from "./token.ts";
import type { World } from "./world/world.ts";

/** One run of the application, from its launch until it closes or crashes. */
export class Nina implements Host {
  readonly world: World;
  readonly journal: Journal;
  readonly history = new ImagingHistory();
  readonly mount: Mount;
  readonly camera: Camera;
  readonly solver: Solver;
  readonly accessories: Accessories;
  readonly dome: Dome;
  readonly images: ImageStore;
  readonly sequencer: Sequencer;
  readonly launchedMs: number;
  /** Cancelled when the process ends. */
  readonly lifetime = new Token();
  activeProfile = 0;
  private readonly tasks = new Map<string, Token>();

  constructor(world: World, imagesDir: string, broadcast: (response: unknown) => void) {
    this.world = world;
    this.launchedMs = world.clock.nowMs;
    this.journal = new Journal(world, broadcast);
    this.mount = new Mount(world, this.journal);
    this.camera = new Camera(world, this.journal);
    this.solver = new Solver(world, this.journal);
    this.accessories = new Accessories(world, this.journal);
    this.dome = new Dome(world, this.journal, this.mount);
    this.images = new ImageStore(world, this.journal, imagesDir);
    this.sequencer = new Sequencer(this);
    const { startupTemplate } = world.scenario.profile;
    if (startupTemplate) this.sequencer.load(startupTemplate);
  }

  get isInitialized(): boolean {
    return this.world.clock.nowMs >= this.launchedMs + this.world.scenario.startupSeconds * 1000;
  }

  /** Runs a command behind the reply. One with a name cancels the previous command of that name. */
  background(name: string | null, work?: (token: Token) => Promise<unknown>): void {
    let token = this.lifetime;
    if (name) {
      this.tasks.get(name)?.cancel();
      this.tasks.get(name)?.release();
      token = new Token(this.lifetime);
      this.tasks.set(name, token);
    }
    work?.(token).catch((error: unknown) => {
      if (error !== CANCELLED) this.journal.log("ERROR", "ControllerV2.Run", String(error));
    });
  }

  end(): void {
    this.journal.open = false;
    this.sequencer.stop();
    this.lifetime.cancel();
  }
}
