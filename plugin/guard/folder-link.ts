import { pick } from "es-toolkit";
import { messageOf } from "../../mcp/base/errors.ts";
import type { Log } from "../../mcp/base/log.ts";
import type { Profile } from "../../mcp/model/profile.ts";
import type { JournalEvent } from "../../mcp/store/events.ts";
import { applyChanges, type StateChange } from "../../mcp/store/state-changes.ts";
import type { StoredState } from "../../mcp/store/state.ts";
import type { Told } from "../../mcp/store/told.ts";
import type { Files } from "../files/index.ts";
import type { Folder } from "../files/operations.ts";
import { latest, type Reading, type Snapshot } from "./snapshot.ts";

/** The guard's view of its folder. Its own changes count at once, and are saved whenever the disk allows. */
export class FolderLink {
  readonly #files: Files;
  readonly #log: Log;
  #unsaved: StateChange[] = [];
  #saving = Promise.resolve();
  #saveFailure: string | undefined;
  #journalFailure: string | undefined;
  /** The last state read, with every change of ours since. */
  #state: StoredState | undefined;

  constructor(files: Files, log: Log) {
    this.#files = files;
    this.#log = log;
  }

  change(change: StateChange): void {
    this.#unsaved.push(change);
    this.#state &&= applyChanges(this.#state, [change]);
    void this.save();
  }

  /** Resolves when every change so far has been tried. It never rejects. */
  save(): Promise<void> {
    return (this.#saving = this.#saving.then(() => this.#write()));
  }

  async #write(): Promise<void> {
    const changes = [...this.#unsaved];
    if (changes.length === 0) return;
    try {
      await this.#files("changeState", changes);
      this.#unsaved = this.#unsaved.slice(changes.length);
      this.#saveFailure = undefined;
    } catch (error) {
      if (this.#saveFailure === undefined) this.#log(messageOf(error));
      this.#saveFailure = messageOf(error);
    }
  }

  record(event: JournalEvent, offsetMinutes: number): void {
    this.#files("recordEvent", event, offsetMinutes).then(
      () => (this.#journalFailure = undefined),
      (error: unknown) => this.#log((this.#journalFailure = `The journal cannot be written: ${messageOf(error)}`)),
    );
  }

  keepTold(told: Told[]): void {
    this.#files("writeTold", told).catch((error: unknown) => this.#log(messageOf(error)));
  }

  /** Reads take turns with saves, so that a change is never applied twice or left out. */
  read(date: string): Promise<Folder> {
    const reading = this.save().then(async () => {
      const folder = await this.#files("readFolder", date);
      if (!folder.stateFile) return folder;
      const { state, damagedKeys } = folder.stateFile;
      if (damagedKeys.length > 0 && !this.#unsaved.some(({ kind }) => kind === "repair")) {
        this.#unsaved.unshift({ kind: "repair", earlier: pick(this.#state ?? {}, damagedKeys) });
      }
      this.#state = applyChanges(state, this.#unsaved);
      return folder;
    });
    this.#saving = Promise.allSettled([reading]).then(() => this.#write());
    return reading;
  }

  recallProfile(): Promise<Profile | undefined> {
    return this.#files("recallProfile").catch((error: unknown) => void this.#log(messageOf(error)));
  }

  interpret(
    folder: Reading<Folder>,
  ): Pick<Snapshot, "stored" | "wishlist" | "blocks" | "told" | "storage" | "changing"> {
    const { stateFile, wishlist, blocks = [], told, changing = false } = latest(folder) ?? {};
    const unread = folder.known ? folder.value.problems : folder.why ? [folder.why] : [];
    const part = <T>(isRead: boolean, value: T | undefined): Reading<T> =>
      folder.known && isRead && value !== undefined
        ? { ...folder, value }
        : { known: false, why: unread.join(" "), last: value };
    const problems = [...unread, stateFile?.obstacle, this.#saveFailure, this.#journalFailure];
    return {
      stored: part(stateFile !== undefined, this.#state),
      wishlist: part(true, wishlist),
      blocks,
      told,
      storage: {
        problems: problems.filter((problem) => problem !== undefined),
        damaged: folder.known && (stateFile?.damagedKeys.length ?? 0) > 0,
        unsaved: this.#saveFailure !== undefined,
      },
      changing: folder.known && changing,
    };
  }
}
