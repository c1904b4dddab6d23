// N.I.N.A. forgets its thumbnails when it closes, so each light's is kept as it arrives, in a folder for its night.
import { mkdir, rm } from "node:fs/promises";
import { join, win32 } from "node:path";
import { minBy } from "es-toolkit";
import { decode, encode } from "jpeg-js";
import writeFileAtomic from "write-file-atomic";
import { messageOf } from "../mcp/base/errors.ts";
import { digest } from "../mcp/base/files.ts";
import { HOUR_MS, nightDate, SECOND_MS } from "../mcp/base/time.ts";
import type { Context } from "../mcp/context.ts";
import { fold } from "../mcp/frames/folders.ts";
import type { Picture } from "../mcp/model/answer.ts";
import { readTime } from "../mcp/nina/application.ts";
import { isFault } from "../mcp/nina/client.ts";
import { isNamedLight, readImageHistory, readThumbnail } from "../mcp/nina/images.ts";
import { readShrunkImage } from "../mcp/nina/shrunk-image.ts";
import { storedPath } from "../mcp/store/stored-file.ts";
import type { FrameRow } from "./answers.ts";
import { bytesOf, namesIn } from "./folders.ts";
import { Reading } from "./reading.ts";

const NIGHTS_KEPT = 100;
/** N.I.N.A.'s own quality is 100, which is five times the size. */
const JPEG_QUALITY = 70;
const NIGHT = /^\d{4}-\d\d-\d\d$/;

/** Two targets' lights may share a name, so a picture goes by the time of saving too: `KEY-SAVED_MS.jpg`. */
const keyOf = (path: string): string => digest(fold(win32.basename(path)));
const savedMsOf = (name: string): number => parseInt(name.split("-")[1] ?? "");

export class Thumbnails {
  /** Each reading fetches what is lacking. */
  readonly keeping = new Reading(() => this.#keepNew().catch((error: unknown) => this.#complain(error)));
  version = "0";
  readonly #context: Context;
  readonly #root: string;
  readonly #names = new Map<string, string[]>();
  #complaint = "";

  constructor(context: Context) {
    this.#context = context;
    this.#root = storedPath(context.projectDir, "thumbnails");
  }

  async addressOf(night: string, { path, start, exposure_time_seconds }: FrameRow): Promise<string | undefined> {
    const key = keyOf(path);
    const gapMs = (name: string): number =>
      Math.abs(savedMsOf(name) - Date.parse(start) - exposure_time_seconds * SECOND_MS);
    const name = minBy(
      (await this.#namesOf(night)).filter((other) => other.startsWith(key) && gapMs(other) < HOUR_MS / 4),
      gapMs,
    );
    return name && `thumbnails/${night}/${name}`;
  }

  /** Only a picture that `addressOf` has given out. */
  async read(night: string, name: string): Promise<Buffer<ArrayBuffer> | undefined> {
    return this.#names.get(night)?.includes(name) ? bytesOf(join(this.#root, night, name)) : undefined;
  }

  async #namesOf(night: string): Promise<string[]> {
    const listed = this.#names.get(night) ?? (await namesIn(join(this.#root, night)));
    // Another caller may have listed it meanwhile.
    const names = this.#names.get(night) ?? listed;
    this.#names.set(night, names);
    return names;
  }

  async #keepNew(): Promise<void> {
    const { nina } = this.#context;
    const [history, { zone }] = await Promise.all([readImageHistory(nina), readTime(nina)]);
    const lacking: { index: number; night: string; name: string }[] = [];
    for (const [index, image] of history.entries()) {
      if (!isNamedLight(image)) continue;
      const night = nightDate(image.savedAtMs, zone);
      const name = `${keyOf(image.fileName ?? "")}-${image.savedAtMs}.jpg`;
      if (!(await this.#namesOf(night)).includes(name)) lacking.unshift({ index, night, name });
    }
    const [newest] = lacking;
    if (!newest) return;
    if (await this.#hasThumbnails(history.length)) {
      for (const { index, night, name } of lacking) await this.#keep(night, name, await readThumbnail(nina, index));
    } else if (newest.index === history.length - 1) {
      // This costs N.I.N.A. a reading of the whole file, so there is no catching up.
      await this.#keep(newest.night, newest.name, await readShrunkImage(nina, newest.index));
    }
    const nights = (await namesIn(this.#root)).filter((name) => NIGHT.test(name));
    for (const night of nights.slice(0, -NIGHTS_KEPT)) {
      this.#names.delete(night);
      await rm(join(this.#root, night), { recursive: true, force: true });
    }
  }

  /** If they were turned on after the first frame, the last index fails and the others give the wrong picture. */
  async #hasThumbnails(count: number): Promise<boolean> {
    try {
      return (await readThumbnail(this.#context.nina, count - 1)).bytes.length > 0;
    } catch (error) {
      if (isFault(error, "down", "starting")) throw error;
      return false;
    }
  }

  async #keep(night: string, name: string, { bytes }: Picture): Promise<void> {
    await mkdir(join(this.#root, night), { recursive: true });
    await writeFileAtomic(join(this.#root, night, name), encode(decode(bytes), JPEG_QUALITY).data, { fsync: false });
    (await this.#namesOf(night)).push(name);
    this.version = name;
  }

  #complain(error: unknown): void {
    const complaint = `a thumbnail was not kept: ${messageOf(error)}`;
    if (complaint !== this.#complaint) this.#context.log(complaint);
    this.#complaint = complaint;
  }
}
