import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Frame, Shown } from "../views.ts";

const ICONS = {
  tonight: "M20 14.5A8.5 8.5 0 1 1 9.5 4a6.8 6.8 0 0 0 10.5 10.5z",
  season: "M4 6h16v14H4zM4 11h16M8 3v4M16 3v4",
  frames: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  nights: "M6 3h9l4 4v14H6zM9.5 12h6M9.5 16h6",
  star: "M12 3l2.1 6.9L21 12l-6.9 2.1L12 21l-2.1-6.9L3 12l6.9-2.1z",
  eye: "M2.5 12S6 5.5 12 5.5s9.5 6.5 9.5 6.5-3.5 6.5-9.5 6.5S2.5 12 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  skip: "M6 5l10 7-10 7zM19 5v14",
  pause: "M8 5v14M16 5v14",
  resume: "M7 4.5l12 7.5-12 7.5z",
  stow: "M6 6h12v12H6z",
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  back: "M15 5l-7 7 7 7",
  on: "M9 5l7 7-7 7",
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface CardProps {
  title: string;
  aside?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, aside, class: kind = "", children }: CardProps): JSX.Element {
  return (
    <section class={`card ${kind}`} aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {aside && <span class="dim">{aside}</span>}
      </div>
      {children}
    </section>
  );
}

export function Empty(props: { icon: IconName; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

interface ViewProps<Value> {
  shown: Shown<Value>;
  icon: IconName;
  children(value: Value): ComponentChildren;
}

/** What could not be read again is still shown, but says so and is greyed. */
export function View<Value>({ shown: { value, error }, icon, children }: ViewProps<Value>): JSX.Element {
  if (value === undefined) {
    return (
      <Empty icon={icon} title={error ? "Nothing could be read yet" : "Reading the observatory…"}>
        {error && <p class="dim">{error}</p>}
      </Empty>
    );
  }
  return (
    <>
      {error && (
        <p class="note bad outdated" role="alert">
          What follows is not up to date. {error}
        </p>
      )}
      <div class={error ? "view old" : "view"}>{children(value)}</div>
    </>
  );
}

export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={props.onClose}>
      <h2 id={titleId}>{props.title}</h2>
      {props.children}
      <button class="plain shut" aria-label="Close" onClick={closeDialog}>
        <Icon name="close" />
      </button>
    </dialog>
  );
}

/** Closed by the browser, a dialog gives the focus back to the button that opened it. */
export const closeDialog = (event: Event): void => (event.target as Element).closest("dialog")?.close();

interface ChoiceProps<Value> {
  label: string;
  options: [Value, string][];
  value: Value;
  onChange(value: Value): void;
}

export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>): JSX.Element {
  const group = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, words]) => (
        <label key={words}>
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          <span>{words}</span>
        </label>
      ))}
    </div>
  );
}

export function Picture({ frame }: { frame: Frame }): JSX.Element {
  if (!frame.picture) return <span class="picture none">No picture was kept</span>;
  return (
    <span class="picture tinted">
      <img src={frame.picture} alt={`A light of ${frame.target ?? "no target"}`} loading="lazy" />
    </span>
  );
}

export function Facts({
  facts,
  class: kind = "",
}: {
  facts: [string, string | number | undefined, string?][];
  class?: string;
}): JSX.Element {
  return (
    <dl class={`facts ${kind}`}>
      {facts.map(([name, value, tone]) => (
        <div key={name} class={tone}>
          <dt>{name}</dt>
          <dd>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Statistics({ frame: { hfr, stars, guiding_rms_arcsec: rms } }: { frame: Frame }): JSX.Element {
  return (
    <Facts
      facts={[
        ["HFR", hfr?.toFixed(2)],
        ["Stars", stars ?? undefined],
        ["Guiding", rms ? `${rms.toFixed(2)}″` : undefined],
      ]}
    />
  );
}
