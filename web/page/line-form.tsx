// Adding a target, and changing one. Both show how the line is understood before anything is written.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { LinePreview, SeasonTarget, Suggestions } from "../views.ts";
import { Failure, Result, useAction } from "./action.tsx";
import { tenths } from "./format.ts";
import { bestMonths, Goals } from "./goals.tsx";
import { useAnswer } from "./link.ts";
import { Choice, closeDialog, Dialog } from "./parts.tsx";

const DEFAULT_PRIORITY = 3;
const PRIORITIES = [1, 2, 3, 4, 5];

function Suggested({ query, onPick }: { query: string; onPick(name: string): void }): JSX.Element {
  const { value, error, isOld } = useAnswer<Suggestions>("suggest", { query });
  const title = query.trim() ? "Matches" : "Well placed tonight, and of a size for your field";
  return (
    <div class={isOld ? "stack waiting" : "stack"}>
      <p class="dim">{error ?? (value?.targets.length === 0 ? (value.note ?? "Nothing matches.") : title)}</p>
      <div class="suggestions">
        {value?.targets.map(({ name, aliases, type, size_arcmin, usable_hours }) => (
          <button key={name} type="button" onClick={() => onPick(name)}>
            <b>{[name, aliases.find((alias) => !/\d/.test(alias))].filter(Boolean).join(" · ")}</b>
            <span class="dim">
              {[type, size_arcmin && `${tenths(size_arcmin)}′`, usable_hours && `${usable_hours} h tonight`]
                .filter(Boolean)
                .join(", ")}
            </span>
          </button>
        ))}
      </div>
    </div>
  );
}

function Understood({ preview: { target, framing, notes } }: { preview: LinePreview }): JSX.Element {
  if (target.skipped) return <p class="note warn">This line would not be imaged. {target.skipped}</p>;
  return (
    <>
      <p>
        <span class="dim">Understood as </span>
        <b>{framing?.name ?? target.name}</b> {target.understood && <code>{target.understood}</code>}
      </p>
      <p class="dim">
        Best months: {bestMonths(target)}. {framing?.fits && "It fits your field."}
        {framing?.fits === false && (
          <>
            It does not fit. This would: <code>{framing.suggested.line}</code>
          </>
        )}
      </p>
      <Goals target={target} />
      {notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
      {framing && (
        <span class="framing tinted">
          <img src={framing.picture} alt={`The camera's field over ${framing.name}`} />
        </span>
      )}
    </>
  );
}

interface LineFormProps {
  /** The line to change. Without one, a target is added. */
  target?: SeasonTarget;
  /** For a name that stands on several lines. */
  lineNumber?: number;
  onClose(): void;
}

export function LineForm({ target, lineNumber, onClose }: LineFormProps): JSX.Element {
  const [name, setName] = useState(target?.name ?? "");
  const [isNamed, setIsNamed] = useState(Boolean(target));
  const [words, setWords] = useState(target?.words ?? "");
  const [priority, setPriority] = useState(target?.priority);
  const line = { name, words, priority: priority ?? (target && !words.trim() ? DEFAULT_PRIORITY : undefined) };
  const preview = useAnswer<LinePreview>("preview", isNamed && name.trim() ? line : undefined);
  const { isBusy, outcome, failure, act } = useAction();
  const priorities = [...new Set([...PRIORITIES, target?.priority ?? DEFAULT_PRIORITY])];

  function submit(event: Event): void {
    event.preventDefault();
    if (isNamed) act(target ? "set" : "add", { ...line, lineNumber });
    else setIsNamed(true);
  }
  function pick(picked: string): void {
    setName(picked);
    setIsNamed(true);
  }
  return (
    <Dialog title={target ? `Change ${target.name}` : "Add a target"} onClose={onClose}>
      {outcome ? (
        <Result outcome={outcome} />
      ) : (
        <form class="stack" onSubmit={submit}>
          {!target && (
            <label class="field">
              Name
              <input
                value={name}
                placeholder="M31, Heart Nebula, M81 & M82"
                required
                autocomplete="off"
                onInput={({ currentTarget }) => (setName(currentTarget.value), setIsNamed(false))}
              />
            </label>
          )}
          {!isNamed && <Suggested query={name} onPick={pick} />}
          {isNamed && (
            <>
              <label class="field">
                Goal
                <input
                  ref={focusOnce}
                  value={words}
                  placeholder="Such as LRGB 10h, or SHO 20h 2:1:1"
                  autocomplete="off"
                  autocapitalize="off"
                  onInput={({ currentTarget }) => setWords(currentTarget.value)}
                />
              </label>
              <div class="field">
                Priority, where 1 is the highest
                <Choice
                  label="Priority"
                  options={priorities.map((step) => [step, String(step)])}
                  value={priority ?? DEFAULT_PRIORITY}
                  onChange={setPriority}
                />
              </div>
              <div class={preview.isOld ? "stack understood waiting" : "stack understood"} aria-live="polite">
                {preview.value ? (
                  <Understood preview={preview.value} />
                ) : (
                  <p class="dim">{preview.error ?? "Reading the line…"}</p>
                )}
              </div>
            </>
          )}
          <div class="foot">
            <Failure failure={failure} />
            <div class="buttons">
              <button type="button" onClick={closeDialog}>
                Cancel
              </button>
              <button class="primary" aria-busy={isBusy}>
                {isBusy ? "Saving…" : !isNamed ? "Next" : target ? "Save to PLAN.md" : "Add to PLAN.md"}
              </button>
            </div>
          </div>
        </form>
      )}
    </Dialog>
  );
}

/** A reference that stays the same is called only when its element appears. */
function focusOnce(input: HTMLInputElement | null): void {
  input?.focus();
}
