import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Tonight } from "../views.ts";
import { Confirm } from "./action.tsx";
import { Choice, Icon } from "./parts.tsx";

/** A skip keeps the name that was shown when it was pressed, even if the night moves on. */
export type Asked = { kind: "pause" | "resume" | "stow" } | { kind: "skip" | "restore"; name: string };

const PAUSES: [number | undefined, string][] = [
  [15, "15 min"],
  [30, "30 min"],
  [60, "1 hour"],
  [undefined, "All night"],
];

function Pause({ onClose }: { onClose(): void }): JSX.Element {
  const [minutes, setMinutes] = useState<number | undefined>(30);
  return (
    <Confirm title="Pause the night" verb="Pause" path="pause" body={{ minutes }} onClose={onClose}>
      <p>Any frame that is being taken is finished, and the mount is stowed. Imaging then resumes by itself.</p>
      <Choice label="How long" options={PAUSES} value={minutes} onChange={setMinutes} />
    </Confirm>
  );
}

export function Question({ asked, onClose }: { asked: Asked; onClose(): void }): JSX.Element {
  const common = { path: asked.kind, onClose };
  switch (asked.kind) {
    case "pause":
      return <Pause onClose={onClose} />;
    case "resume":
      return (
        <Confirm {...common} title="Resume the night" verb="Resume">
          <p>This lifts any pause, stop or lock, and starts what is left of tonight.</p>
          <p class="note warn">If it is dark and safe, the telescope will move. See that nobody is near it.</p>
        </Confirm>
      );
    case "stow":
      return (
        <Confirm {...common} title="Stow the telescope" verb="Stow now" isGrave>
          <p>The mount parks at once, and any frame that is being taken is abandoned.</p>
          <p>Nothing starts again, tonight or on any later night, until you press Resume.</p>
        </Confirm>
      );
    case "skip":
      return (
        <Confirm {...common} title={`Skip ${asked.name}`} verb="Skip it" body={{ name: asked.name }}>
          <p>Any frame of it that is being taken is finished, and the rest of tonight goes to your other targets.</p>
          <p class="dim">It keeps its hours, and is back tomorrow. You can undo this.</p>
        </Confirm>
      );
    case "restore":
      return (
        <Confirm {...common} title={`Undo the change to ${asked.name}`} verb="Undo it" body={{ name: asked.name }}>
          <p>It goes back to what PLAN.md says, and the night is planned again.</p>
        </Confirm>
      );
  }
}

interface ControlsProps {
  tonight?: Tonight;
  isLive: boolean;
  ask(asked: Asked): void;
}

/** Stow is never disabled: a page that knows nothing may still get through. */
export function Controls({ tonight, isLive, ask }: ControlsProps): JSX.Element {
  const { blocks = [], isHeld, isRunning, hasTargets } = tonight ?? {};
  const name = blocks[0]?.target;
  return (
    <div class="controls">
      <button disabled={!isLive || !name} onClick={() => name && ask({ kind: "skip", name })}>
        <Icon name="skip" />
        Skip
      </button>
      <button disabled={!isLive || isHeld || !(isRunning || hasTargets)} onClick={() => ask({ kind: "pause" })}>
        <Icon name="pause" />
        Pause
      </button>
      <button
        class={isHeld ? "primary" : undefined}
        disabled={!isLive || !(isHeld || (!isRunning && name))}
        onClick={() => ask({ kind: "resume" })}
      >
        <Icon name="resume" />
        Resume
      </button>
      <button class="danger" onClick={() => ask({ kind: "stow" })}>
        <Icon name="stow" />
        Stow
      </button>
    </div>
  );
}
