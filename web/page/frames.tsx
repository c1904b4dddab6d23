import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FramesView } from "../views.ts";
import { plural, sum, tenths, weekdayOf } from "./format.ts";
import { FrameCard } from "./frame-card.tsx";
import { useView } from "./link.ts";
import { Choice, Empty, Icon, View } from "./parts.tsx";

const PAGE_FRAMES = 60;
const VERDICTS: [string, string][] = [
  ["", "All"],
  ["kept", "Kept"],
  ["rejected", "Rejected"],
];

/** An empty one is not chosen. */
interface Chosen {
  night: string;
  target: string;
  verdict: string;
  limit: number;
}

interface FramesProps {
  view: FramesView;
  chosen: Chosen;
  choose(change: Partial<Chosen>): void;
}

function Filters({ view: { nights, night }, chosen: { target, verdict }, choose }: FramesProps): JSX.Element {
  const names = [...new Set(nights.flatMap(({ targets }) => targets.flatMap((row) => row.target ?? [])))].sort();
  const dates = nights
    .filter(({ targets }) => !target || targets.some((row) => row.target === target))
    .map(({ date }) => date);
  const step = (icon: "back" | "on", label: string, date: string | undefined): JSX.Element => (
    <button aria-label={label} disabled={!date} onClick={() => choose({ night: date })}>
      <Icon name={icon} />
    </button>
  );
  const place = dates.indexOf(night ?? "");
  return (
    <div class="filters">
      <div class="stepper">
        {step("back", "The night before", dates[place - 1])}
        <select
          aria-label="Night"
          value={night}
          onChange={({ currentTarget }) => choose({ night: currentTarget.value })}
        >
          {dates.toReversed().map((date) => (
            <option key={date} value={date}>
              {weekdayOf(date)}
            </option>
          ))}
        </select>
        {step("on", "The night after", dates[place + 1])}
      </div>
      <select
        aria-label="Target"
        value={target}
        onChange={({ currentTarget }) => choose({ target: currentTarget.value })}
      >
        <option value="">All targets</option>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <Choice label="Verdict" options={VERDICTS} value={verdict} onChange={(value) => choose({ verdict: value })} />
    </div>
  );
}

function Frames(props: FramesProps): JSX.Element {
  const { view, chosen, choose } = props;
  const { nights, night, frames, total } = view;
  if (nights.length === 0) {
    return (
      <Empty icon="frames" title="No frames yet">
        <p class="dim">
          Each light appears here as it is saved, with its picture and its verdict. To count the frames that you already
          have, run <code>nina-planner import FOLDER</code>.
        </p>
      </Empty>
    );
  }
  const counts = nights.find(({ date }) => date === night)?.targets ?? [];
  return (
    <>
      <Filters {...props} />
      {[...new Set(frames.map(({ target }) => target))].map((target) => {
        const own = counts.filter((row) => row.target === target);
        const count = (part: "kept" | "rejected" | "hours_kept"): number => sum(own.map((row) => row[part]));
        return (
          <section key={target} class="stack" aria-label={target ?? "No target"}>
            <div class="card-head">
              <h2>{target ?? "No target"}</h2>
              <span class="dim">
                {count("kept")} kept ({tenths(count("hours_kept"))} h), {count("rejected")} rejected
              </span>
            </div>
            <ul class="frames">
              {frames
                .filter((frame) => frame.target === target)
                .map((frame) => (
                  <FrameCard key={frame.start + frame.path} frame={frame} />
                ))}
            </ul>
          </section>
        );
      })}
      {total === 0 && (
        <Empty icon="frames" title={`No frame was ${chosen.verdict || "taken"}`}>
          <p class="dim">Choose another night, another target, or All.</p>
        </Empty>
      )}
      {total > frames.length && (
        <button onClick={() => choose({ limit: chosen.limit + PAGE_FRAMES })}>
          Show more of the {plural(total, "frame")}
        </button>
      )}
    </>
  );
}

export function FramesPage({ version }: { version?: string }): JSX.Element {
  const [chosen, setChosen] = useState<Chosen>({ night: "", target: "", verdict: "", limit: PAGE_FRAMES });
  const query = new URLSearchParams(Object.entries(chosen).filter(([, value]) => value));
  const shown = useView<FramesView>(`frames?${query}`, version);
  const choose = (change: Partial<Chosen>): void => setChosen({ ...chosen, limit: PAGE_FRAMES, ...change });
  return (
    <View shown={shown} icon="frames">
      {(view) => <Frames view={view} chosen={chosen} choose={choose} />}
    </View>
  );
}
