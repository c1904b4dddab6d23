import type { JSX } from "preact";
import type { Point } from "../views.ts";
import { hourOf, inkOf, percent } from "./format.ts";

const MEASURES = [
  { title: "HFR", key: "hfr", digits: 2, unit: " px" },
  { title: "Stars", key: "stars", digits: 0, unit: "" },
  { title: "Guiding", key: "guiding_rms_arcsec", digits: 2, unit: "″" },
] as const;

/** The scale covers at least this share of the values, so that a steady night looks steady. */
const LEAST_RANGE = 0.3;

function Trend({ measure, points }: { measure: (typeof MEASURES)[number]; points: Point[] }): JSX.Element {
  const { title, key, digits, unit } = measure;
  const values = points.flatMap((point) => point[key] ?? []);
  // One ruined frame would flatten the rest, so it sits on the edge instead.
  const kept = points.flatMap((point) => (point.verdict === "kept" ? (point[key] ?? []) : []));
  const scaled = kept.length > 0 ? kept : values;
  const [least, most] = [Math.min(...scaled), Math.max(...scaled)];
  const range = Math.max(most - least, most * LEAST_RANGE) || 1;
  const bottom = Math.max(0, (least + most - range) / 2);
  const times = points.map(({ start }) => Date.parse(start));
  const [firstMs = 0, lastMs = 0] = [times[0], times.at(-1)];
  const print = (value: number | undefined): string => (value === undefined ? "–" : value.toFixed(digits));
  return (
    <figure class="trend">
      <figcaption>
        <span class="dim">{title}</span>
        <b>
          {print(points.at(-1)?.[key] ?? undefined)}
          <small>{values.length > 0 && unit}</small>
        </b>
      </figcaption>
      {values.length === 0 ? (
        <p class="dim">Not measured</p>
      ) : (
        <>
          <svg role="img" aria-label={`${title} has been between ${print(least)} and ${print(most)}`}>
            {points.map(({ [key]: value, verdict, filter_name, start }, index) =>
              value === null ? null : (
                <circle
                  key={index}
                  class={verdict}
                  cx={percent(lastMs > firstMs ? (Date.parse(start) - firstMs) / (lastMs - firstMs) : 1)}
                  cy={percent(1 - (value - bottom) / range)}
                  r={verdict === "kept" ? 2 : 3}
                  style={{ fill: verdict === "kept" ? inkOf(filter_name) : "none" }}
                />
              ),
            )}
          </svg>
          <span class="scale" aria-hidden="true">
            <span>{print(bottom + range)}</span>
            <span>{print(bottom)}</span>
          </span>
        </>
      )}
    </figure>
  );
}

export function Trends({ points }: { points: Point[] }): JSX.Element {
  return (
    <div class="trends">
      {MEASURES.map((measure) => (
        <Trend key={measure.key} measure={measure} points={points} />
      ))}
      <p class="ends" aria-hidden="true">
        <span>{hourOf(points[0]?.start ?? "")}</span>
        <span>{hourOf(points.at(-1)?.start ?? "")}</span>
      </p>
    </div>
  );
}
