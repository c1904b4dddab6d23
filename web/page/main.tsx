import { type JSX, render } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { ViewName } from "../views.ts";
import { hourOf } from "./format.ts";
import { FramesPage } from "./frames.tsx";
import { type Link, useLink } from "./link.ts";
import { NightsPage } from "./nights.tsx";
import { Icon } from "./parts.tsx";
import { SeasonPage } from "./season.tsx";
import { TonightPage } from "./tonight.tsx";

const TITLES: Record<ViewName, string> = { tonight: "Tonight", season: "Season", frames: "Frames", nights: "Nights" };
const VIEWS = Object.keys(TITLES) as ViewName[];
const RED_MODE_KEY = "red-mode";

const CARRIES_ON = "A sequence that is running carries on, and stows by itself.";

/** A title, and what it means. */
function lossOf({ state, pulse }: Link): [string, string] | undefined {
  if (state === "refused") return ["The token has changed.", "Scan the QR code again."];
  if (state === "down")
    return ["The supervisor cannot be reached.", `It has stopped, or the network is down. ${CARRIES_ON}`];
  const { what, cause = "" } = pulse?.lost ?? {};
  if (what === "supervisor")
    return ["The supervisor is not answering.", `Nothing else guards the mount. ${CARRIES_ON}`];
  if (what === "nina") return ["N.I.N.A. is not answering.", cause];
  return what && ["The status cannot be read.", cause];
}

function useRoute(): [ViewName, string | undefined] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    addEventListener("hashchange", () => {
      setHash(location.hash);
      scrollTo(0, 0);
    });
  }, []);
  const [name, detail] = hash.slice(1).split("/");
  return [VIEWS.find((view) => view === name) ?? "tonight", detail];
}

function RedMode(): JSX.Element {
  const [isRed, setIsRed] = useState(localStorage.getItem(RED_MODE_KEY) === "true");
  useLayoutEffect(() => {
    document.documentElement.classList.toggle("red", isRed);
    localStorage.setItem(RED_MODE_KEY, String(isRed));
  }, [isRed]);
  return (
    <button
      class="plain toggle"
      aria-label="Red night mode"
      title="Red night mode"
      aria-pressed={isRed}
      onClick={() => setIsRed(!isRed)}
    >
      <Icon name="eye" />
    </button>
  );
}

function App(): JSX.Element {
  const link = useLink();
  const [view, detail] = useRoute();
  const loss = lossOf(link);
  const isLive = link.state === "up" && !loss;
  const { now, versions, lost } = link.pulse ?? {};
  // Frames and reports are read from the disk, and owners look at them by day, with N.I.N.A. closed.
  const isOfDisk = link.state === "up" && lost?.what !== "supervisor" && (view === "frames" || view === "nights");
  const version = versions?.[view];
  const title = `${loss ? "Not live · " : ""}${TITLES[view]} · nina-planner`;
  useEffect(() => void (document.title = title), [title]);
  return (
    <>
      <header>
        <div class="top">
          <span class="brand">
            <Icon name="star" />
            nina-planner
          </span>
          <nav aria-label="Views">
            {VIEWS.map((name) => (
              <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
                <Icon name={name} />
                {TITLES[name]}
              </a>
            ))}
          </nav>
          <span class={`pulse ${isLive ? "good" : loss ? "bad" : "calm"}`}>
            {isLive ? `Live ${hourOf(now ?? "")}` : loss ? "Not live" : "Connecting"}
          </span>
          <RedMode />
        </div>
        {loss && (
          <p class="loss" role="alert">
            <b>{loss[0]}</b> {!isOfDisk && "What you see is old."} <span>{loss[1]}</span>
          </p>
        )}
      </header>
      <main class={isLive || isOfDisk ? undefined : loss ? "old lost" : "old"}>
        <h1 class="unseen">{TITLES[view]}</h1>
        {view === "tonight" && <TonightPage version={version} now={now} isLive={isLive} />}
        {view === "season" && <SeasonPage version={version} />}
        {view === "frames" && <FramesPage version={version} />}
        {view === "nights" && <NightsPage version={version} date={detail} />}
      </main>
    </>
  );
}

render(<App />, document.body);
