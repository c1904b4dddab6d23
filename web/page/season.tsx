import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SeasonTarget, SeasonView } from "../views.ts";
import { Confirm } from "./action.tsx";
import { dayOf, sum, tenths } from "./format.ts";
import { bestMonths, Goals, hoursOf } from "./goals.tsx";
import { LineForm } from "./line-form.tsx";
import { useView } from "./link.ts";
import { Card, Empty, Facts, Icon, View } from "./parts.tsx";
import { Year } from "./year.tsx";

type Asked = { kind: "add" } | { kind: "set" | "drop" | "take-back"; target: SeasonTarget; lineNumber?: number };
type Ask = (asked: Asked) => void;

const total = ({ goals }: SeasonTarget, part: `hours_${"kept" | "wanted" | "rejected"}`): number =>
  sum(goals.map((goal) => goal[part]));

function Target({ target, lineNumber, ask }: { target: SeasonTarget; lineNumber?: number; ask: Ask }): JSX.Element {
  const { name, goals, priority, finished, endless, likely_done, last_chance, warning, skipped, skip_cause } = target;
  const isOnHold = skip_cause === "on hold";
  const rejected = tenths(total(target, "hours_rejected"));
  const button = (kind: Exclude<Asked["kind"], "add">, verb: string): JSX.Element => (
    <button class="small" aria-label={`${verb} ${name}`} onClick={() => ask({ kind, target, lineNumber })}>
      {verb}
    </button>
  );
  const remarks = [priority && `Priority ${priority}`, rejected > 0 && `${rejected} h rejected`].filter(Boolean);
  return (
    <Card
      title={name}
      class={skip_cause ? "target resting" : "target"}
      aside={goals.length > 0 && hoursOf(total(target, "hours_kept"), total(target, "hours_wanted"), endless)}
    >
      {goals.length > 0 && <Goals target={target} />}
      {goals.length > 0 && !skipped && (
        <Facts
          facts={[
            finished ? ["Goal", "reached", "good"] : ["Likely done", likely_done ? dayOf(likely_done) : undefined],
            ["Best", bestMonths(target)],
            ["Last chance", last_chance && !finished ? dayOf(last_chance) : undefined],
          ]}
        />
      )}
      {isOnHold && <p class="dim">Dropped. It is on hold in PLAN.md, and keeps its hours.</p>}
      {!isOnHold && (skipped ?? warning) && <p class="note warn">{skipped ?? warning}</p>}
      <div class="buttons">
        <span class="dim grow">{remarks.join(" · ")}</span>
        {isOnHold ? button("take-back", "Restore") : [button("set", "Change"), button("drop", "Drop")]}
      </div>
    </Card>
  );
}

function AddButton({ ask }: { ask: Ask }): JSX.Element {
  return (
    <button class="primary" onClick={() => ask({ kind: "add" })}>
      <Icon name="add" />
      Add a target
    </button>
  );
}

function Season({ season, ask }: { season: SeasonView; ask: Ask }): JSX.Element {
  const { targets, hours_left, clear_hours, season_start, drop, notes } = season;

  if (targets.length === 0) {
    return (
      <Empty icon="season" title="Your season starts with one target">
        <p class="dim">
          Say what you want, such as <code>Heart Nebula SHO 20h</code>. The hours are gathered over as many nights as it
          takes, and bad frames are taken again.
        </p>
        <AddButton ask={ask} />
      </Empty>
    );
  }
  const placed = targets.filter(({ goals, skipped }) => goals.length > 0 && !skipped);
  const isShared = (target: SeasonTarget): boolean =>
    targets.some((other) => other !== target && other.name === target.name);
  return (
    <>
      <section class="card totals" aria-label="In all">
        <Facts
          class="large"
          facts={[
            ["Kept", `${tenths(sum(targets.map((target) => total(target, "hours_kept"))))} h`],
            ["Still wanted", `${tenths(hours_left)} h`],
            ["Clear dark to come", `${clear_hours} h`],
          ]}
        />
        <AddButton ask={ask} />
      </section>
      {drop.length > 0 && (
        <p class="note warn">The season cannot hold it all. Drop {drop.join(", ")}, or ask for fewer hours.</p>
      )}
      {placed.length > 0 && <Year start={season_start} targets={placed} />}
      <div class="targets">
        {targets.map((target, index) => (
          <Target key={index} target={target} lineNumber={isShared(target) ? target.line : undefined} ask={ask} />
        ))}
      </div>
      {notes.length > 0 && (
        <Card title="Notes on PLAN.md">
          {notes.map(({ line, text }, index) => (
            <p key={index} class="dim">
              {line && `Line ${line}: `}
              {text}
            </p>
          ))}
        </Card>
      )}
    </>
  );
}

function Question({ asked, onClose }: { asked: Asked; onClose(): void }): JSX.Element {
  if (asked.kind === "add") return <LineForm onClose={onClose} />;
  const { kind, target, lineNumber } = asked;
  if (kind === "set") return <LineForm target={target} lineNumber={lineNumber} onClose={onClose} />;
  const common = { path: kind, body: { name: target.name, lineNumber }, onClose };
  return kind === "drop" ? (
    <Confirm {...common} title={`Drop ${target.name}`} verb="Drop it">
      <p>Its line in PLAN.md is put on hold, and it is imaged no more.</p>
      <p class="dim">It keeps its frames and its hours, and you can restore it.</p>
    </Confirm>
  ) : (
    <Confirm {...common} title={`Restore ${target.name}`} verb="Restore it">
      <p>Its line in PLAN.md is taken off hold, and it is planned again from tonight.</p>
    </Confirm>
  );
}

export function SeasonPage({ version }: { version?: string }): JSX.Element {
  const shown = useView<SeasonView>("season", version);
  const [asked, ask] = useState<Asked>();
  return (
    <>
      <View shown={shown} icon="season">
        {(season) => <Season season={season} ask={ask} />}
      </View>
      {shown.error && !shown.value && <AddButton ask={ask} />}
      {asked && <Question asked={asked} onClose={() => ask(undefined)} />}
    </>
  );
}
