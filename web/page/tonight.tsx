import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Frame, Tonight } from "../views.ts";
import { type Asked, Controls, Question } from "./controls.tsx";
import { ago, dayOf, exposureOf, hourOf, nightOf, plural } from "./format.ts";
import { useView } from "./link.ts";
import { Card, Empty, Facts, Picture, Statistics, View } from "./parts.tsx";
import { Timeline } from "./timeline.tsx";
import { Trends } from "./trends.tsx";

type Ask = (asked: Asked) => void;

function Equipment({ tonight: { safe, roof, mount } }: { tonight: Tonight }): JSX.Element {
  const isAdrift = !mount.stowed && !["tracking", "slewing"].includes(mount.state);
  return (
    <Facts
      class="equipment"
      facts={[
        safe === null ? ["Safety", "no monitor"] : ["Safety", safe ? "safe" : "unsafe", safe ? "good" : "bad"],
        ["Roof", roof ?? "no reading", roof === "open" ? "good" : roof === "error" ? "bad" : "calm"],
        ["Mount", mount.state, isAdrift ? "warn" : mount.stowed ? "calm" : "good"],
      ]}
    />
  );
}

function Now({ tonight, isLive, ask }: { tonight: Tonight; isLive: boolean; ask: Ask }): JSX.Element {
  const { headline, why, tone } = tonight.activity;
  return (
    <section class={`card hero ${isLive ? tone : ""}`} aria-label="Now">
      <div class="stack past">
        {!isLive && <p class="eyebrow">Last known, at {hourOf(tonight.at)}</p>}
        <h2 aria-live="polite">{headline}</h2>
        {why && <p class="dim">{why}</p>}
      </div>
      <div class="stack">
        <Equipment tonight={tonight} />
        <Controls tonight={tonight} isLive={isLive} ask={ask} />
      </div>
    </section>
  );
}

function LastFrame({ frame, now }: { frame: Frame; now: string }): JSX.Element {
  const end = new Date(Date.parse(frame.start) + frame.exposure_time_seconds * 1000).toISOString();
  return (
    <Card title="Last frame" aside={ago(end, now)}>
      <Picture frame={frame} />
      <div class="caption">
        <p>
          <b>{frame.target}</b>
          <span class="dim">
            {exposureOf(frame.filter_name, frame.exposure_time_seconds)} at {hourOf(frame.start)}
          </span>
        </p>
        <Statistics frame={frame} />
      </div>
      {frame.verdict === "rejected" && <p class="note bad">Rejected: {frame.reason}</p>}
    </Card>
  );
}

function Next({ tonight, ask }: { tonight: Tonight; ask: Ask }): JSX.Element {
  const { blocks, skipped, changes, forecast, willReplan } = tonight;
  const coming = blocks.filter(({ isRunning }) => !isRunning);
  return (
    <Card title="What comes next" aside={tonight.isHeld && "Once it is resumed"}>
      {willReplan && <p class="note">The night will be planned again when the running target ends.</p>}
      {coming.length === 0 && !willReplan && <p class="dim">No other target is planned for tonight.</p>}
      <ul class="list">
        {coming.map(({ target, start, frames }) => (
          <li key={start}>
            <time class="dim">{hourOf(start)}</time>
            <span class="grow">{target}</span>
            <span class="dim">{plural(frames, "frame")}</span>
          </li>
        ))}
        {changes.map(({ name, summary }) => (
          <li key={summary}>
            <span class="grow">{summary}</span>
            <button class="small" aria-label={`Undo: ${summary}`} onClick={() => ask({ kind: "restore", name })}>
              Undo
            </button>
          </li>
        ))}
      </ul>
      {forecast && <p class="dim">{forecast}</p>}
      {skipped.length > 0 && (
        <details>
          <summary>Why {plural(skipped.length, "target")} will get no more time tonight</summary>
          {skipped.map(({ target, reason }, index) => (
            <p key={index}>
              <b>{target}</b> <span class="dim">{reason}</span>
            </p>
          ))}
        </details>
      )}
    </Card>
  );
}

function Night({ tonight, now, ask }: { tonight: Tonight; now: string; ask: Ask }): JSX.Element {
  const { problems, notices, lights, hasTargets } = tonight;
  const kept = lights?.points.filter(({ verdict }) => verdict === "kept").length;
  return (
    <>
      {problems.length + notices.length > 0 && (
        <Card title="Problems" class="problems">
          {[...problems, ...notices].map((text) => (
            <p key={text}>{text}</p>
          ))}
        </Card>
      )}
      {!hasTargets && !tonight.isRunning && (
        <Empty icon="star" title="Choose something to image">
          <p class="dim">Name a target and the hours that you want. The nights are planned from that.</p>
          <a class="button primary" href="#season">
            Go to the season
          </a>
        </Empty>
      )}
      <Timeline tonight={tonight} now={now} />
      <div class="columns">
        {lights && <LastFrame frame={lights.last} now={now} />}
        {!lights && hasTargets && (
          <Card title="Last frame">
            <span class="picture none">The first light appears here when it is saved.</span>
          </Card>
        )}
        <div class="view">
          {lights && (
            <Card
              title={lights.date === nightOf(now) ? "Trends" : `Trends on ${dayOf(lights.date)}`}
              aside={`${kept} of ${plural(lights.points.length, "light")} kept`}
            >
              <Trends points={lights.points} />
            </Card>
          )}
          {(hasTargets || tonight.changes.length > 0) && <Next tonight={tonight} ask={ask} />}
        </div>
      </div>
    </>
  );
}

export function TonightPage(props: { version?: string; now?: string; isLive: boolean }): JSX.Element {
  const shown = useView<Tonight>("tonight", props.version);
  const [asked, ask] = useState<Asked>();
  const isLive = props.isLive && !shown.error;
  return (
    <>
      <View shown={shown} icon="tonight">
        {(tonight) => (
          <>
            <Now tonight={tonight} isLive={isLive} ask={ask} />
            <Night tonight={tonight} now={props.now ?? tonight.at} ask={ask} />
          </>
        )}
      </View>
      {!shown.value && <Controls isLive={false} ask={ask} />}
      {asked && <Question asked={asked} onClose={() => ask(undefined)} />}
    </>
  );
}
