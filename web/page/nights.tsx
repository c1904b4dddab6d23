import type { JSX } from "preact";
import type { NightReport } from "../views.ts";
import { percent, plural, sum, tenths, weekdayOf } from "./format.ts";
import { useView } from "./link.ts";
import { Card, Empty, Icon, View } from "./parts.tsx";

const LONG_NIGHT_HOURS = 10;

function Nights({ reports }: { reports: NightReport[] }): JSX.Element {
  if (reports.length === 0) {
    return (
      <Empty icon="nights" title="No report yet">
        <p class="dim">When a night ends, its report is kept here: what was taken, what went wrong and what remains.</p>
      </Empty>
    );
  }
  const kept = tenths(sum(reports.map(({ hours = 0 }) => hours)));
  return (
    <Card title="Reports" aside={`${kept} h in ${plural(reports.length, "night")}`}>
      <ul class="reports">
        {reports.map(({ date, headline = "Open the report.", hours = 0, targets = [] }) => (
          <li key={date}>
            <a href={`#nights/${date}`}>
              <span class="when">
                <b>{weekdayOf(date)}</b>
                <span class="bar">
                  <i style={{ width: percent(hours / LONG_NIGHT_HOURS) }} />
                </span>
              </span>
              <span class="what">
                {headline}
                <span class="dim">{targets.join(", ")}</span>
              </span>
              <Icon name="on" />
            </a>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Report({ report }: { report: NightReport }): JSX.Element {
  return (
    <>
      <a class="button small back" href="#nights">
        <Icon name="back" />
        All nights
      </a>
      <div class="report tinted">
        <iframe
          key={report.headline}
          src={`reports/${report.date}`}
          title={`The report of ${weekdayOf(report.date)}`}
          sandbox=""
        />
      </div>
    </>
  );
}

export function NightsPage({ version, date }: { version?: string; date?: string }): JSX.Element {
  const shown = useView<NightReport[]>("nights", version);
  const open = shown.value?.find((report) => report.date === date);
  return (
    <View shown={shown} icon="nights">
      {(reports) => (open ? <Report report={open} /> : <Nights reports={reports} />)}
    </View>
  );
}
