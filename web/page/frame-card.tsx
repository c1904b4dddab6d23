import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Frame } from "../views.ts";
import { Failure, useAction } from "./action.tsx";
import { exposureOf, hourOf, inkOf } from "./format.ts";
import { Dialog, Facts, Picture, Statistics } from "./parts.tsx";

function Verdict({ frame: { verdict, reason } }: { frame: Frame }): JSX.Element | null {
  if (verdict === "kept" && !reason) return null;
  return <p class={verdict === "kept" ? "reason good" : "reason bad"}>{reason}</p>;
}

function Details({ frame, onClose }: { frame: Frame; onClose(): void }): JSX.Element {
  const { target, start, filter_name, exposure_time_seconds, gain, temperature_celsius: celsius, path } = frame;
  return (
    <Dialog title={`${target ?? "A light"} at ${hourOf(start)}`} onClose={onClose}>
      <Picture frame={frame} />
      <Statistics frame={frame} />
      <Facts
        facts={[
          ["Exposure", exposureOf(filter_name, exposure_time_seconds)],
          ["Gain", gain ?? undefined],
          ["Sensor", celsius === null ? undefined : `${celsius.toFixed(1)} °C`],
        ]}
      />
      <Verdict frame={frame} />
      <code class="dim">{path}</code>
    </Dialog>
  );
}

export function FrameCard({ frame }: { frame: Frame }): JSX.Element {
  const { path, start, verdict, by_hand, filter_name, exposure_time_seconds } = frame;
  const { isBusy, failure, act } = useAction();
  const [isOpen, setIsOpen] = useState(false);
  const [verb, mark] = by_hand ? ["Undo", "auto"] : verdict === "kept" ? ["Reject", "reject"] : ["Keep", "keep"];
  return (
    <li class={`frame ${verdict}`}>
      <button class="plain" aria-label={`Details of the frame at ${hourOf(start)}`} onClick={() => setIsOpen(true)}>
        <Picture frame={frame} />
        {verdict === "rejected" && <span class="badge">Rejected</span>}
      </button>
      <p class="title">
        <b>{hourOf(start)}</b>
        <span class="dim">
          <i class="dot" style={{ background: inkOf(filter_name) }} />
          {exposureOf(filter_name, exposure_time_seconds)}
        </span>
      </p>
      <Statistics frame={frame} />
      <Verdict frame={frame} />
      <Failure failure={failure} />
      <button class="small mark" aria-busy={isBusy} onClick={() => act("mark", { path, start, verdict: mark })}>
        {verb}
      </button>
      {isOpen && <Details frame={frame} onClose={() => setIsOpen(false)} />}
    </li>
  );
}
