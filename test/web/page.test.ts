// The page in Chromium, over the real command and the simulator.
import type { Browser, Page } from "playwright-core";
import { PNG } from "pngjs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findChromium, launchChromium } from "../../scripts/chromium.ts";
import { startInbox, startLiveObservatory, until } from "../support/processes.ts";
import { planOf, startPage } from "./support.ts";

const SIZES = [
  ["a phone", { width: 360, height: 740 }],
  ["a desktop", { width: 1280, height: 800 }],
] as const;
const TAG = "<script>";
const SCRIPT = "<script>alert(1)</script>";
// Each wants most of the night, so neither waits for its best hours.
const PLAN = `# My list\r
\r
- M31   L 120s x 210   prio 1   "looked great last year"\r
- M33   L 120s x 210\r
\r
Rules:\r
- flats: never\r
- darks: never\r
`;
const SLOW = { timeout: 90_000 };
const WHOLE_NIGHT_MS = 600_000;

let browser: Browser;

async function openPage(url: string, viewport: { width: number; height: number }) {
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(SLOW.timeout);
  const page = await context.newPage();
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") console.error(await page.locator("body").innerText());
    await context.close();
  });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => (faults.push("a script ran"), dialog.dismiss()));
  page.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
  page.on("request", (sent) => /^(http:\/\/127\.0\.0\.1:|data:)/.test(sent.url()) || faults.push(sent.url()));
  return { page, faults, response: await page.goto(url) };
}

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const sees = (page: Page, words: string | RegExp) => page.getByText(words).first().waitFor();
const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const headline = (page: Page, words: RegExp) => card(page, "Now").getByRole("heading", { name: words }).waitFor();

async function go(page: Page, view: string) {
  await page.getByRole("navigation").getByRole("link", { name: view }).click();
  await page.getByRole("heading", { level: 1, name: view }).waitFor({ state: "attached" });
}

/** Presses a dialog's own button, and gives what it then says. */
async function confirm(page: Page, verb: string) {
  await page.getByRole("dialog").getByRole("button", { name: verb, exact: true }).click();
  const said = await page.getByRole("status").innerText();
  await press(page, "Done");
  return said;
}

const fits = async (page: Page) =>
  expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBeLessThanOrEqual(0);

/** Half an hour into M31, with a light ruined by thin cloud. */
async function startNight() {
  const observatory = await startLiveObservatory({
    start: "2026-11-09T19:30:00-06:00",
    speed: 0,
    scenario: { weather: { poorFrameShare: 0 }, faults: [{ kind: "thinCloud", at: 1200, forSeconds: 120 }] },
  });
  observatory.write("PLAN.md", PLAN);
  await observatory.ok("run_night");
  await observatory.advance(1900);
  observatory.served.setSpeed(1);
  return observatory;
}

describe.skipIf(!findChromium())("the live page", () => {
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  test.each(SIZES)(
    "on %s, Skip, Undo, Pause, Resume and Stow reach N.I.N.A.",
    async (_name, viewport) => {
      const observatory = await startNight();
      const { simulator, served, ok, advance, stowed } = observatory;
      const { page, faults } = await openPage((await startPage(observatory.place())).url, viewport);
      const lights = () => simulator.frames.filter(({ type }) => type === "LIGHT");
      const isStowed = () => simulator.referee.judgeEnd().stowed;
      const status = async () => (await ok("get_night_status")).data;

      await headline(page, /^Imaging M31, frame \d+ of \d+\.$/);
      expect(await card(page, "Now").innerText()).toMatch(/Safety\s+Safe[^]*Mount\s+Tracking/);
      await card(page, "Last frame").getByRole("img").waitFor();
      await card(page, "What comes next").getByText("M33").waitFor();
      expect(await card(page, "Timeline").locator(".track .kept, .track .rejected").count()).toBeGreaterThan(12);
      await fits(page);

      served.setSpeed(20);
      await press(page, "Skip");
      await sees(page, "that is being taken is finished");
      expect(await confirm(page, "Skip it")).toMatch(/"M31" is skipped for tonight[^]*N\.I\.N\.A\. confirms/);
      await until(() => lights().at(-1)?.targetName.startsWith("M33"), "a light of M33", SLOW.timeout);
      await headline(page, /^Imaging M33/);
      await page.getByRole("button", { name: /^Undo: "M31" skipped/ }).click();
      await confirm(page, "Undo it");
      expect((await status()).changes).toEqual([]);

      await press(page, "Pause");
      await page.getByRole("radio", { name: "1 hour" }).check();
      await confirm(page, "Pause");
      await stowed(SLOW.timeout);
      await headline(page, /^Paused until \d\d:\d\d, with the mount parked/);
      const { held, at } = await status();
      expect((Date.parse(held.until) - Date.parse(at)) / 60_000).toBeGreaterThan(30);

      await press(page, "Resume");
      expect(await confirm(page, "Resume")).toContain("a sequence is running");
      await headline(page, /^Imaging/);
      expect([(await status()).held, isStowed()]).toEqual([null, false]);

      // By keyboard alone, and early in a frame, which must be abandoned.
      const before = lights().length;
      await until(() => lights().length > before, "a light", SLOW.timeout);
      served.setSpeed(1);
      const taken = lights().length;
      await page.getByRole("button", { name: "Stow" }).focus();
      for (const key of ["Enter", "Tab", "Enter"]) {
        await page.keyboard.press(key);
        await page.getByRole("dialog").waitFor();
      }
      expect(await page.getByRole("status").innerText()).toMatch(/confirms .*the mount is parked, and no sequence/);
      await page.keyboard.press("Escape");
      expect(await page.locator(":focus").innerText()).toBe("Stow");
      await advance(1800);
      await headline(page, /^Locked, with the mount parked/);
      expect([isStowed(), simulator.isSequenceRunning, lights().length]).toEqual([true, false, taken]);
      expect((await status()).held.kind).toBe("lock");
      expect([planOf(observatory), faults]).toEqual([PLAN, []]);
    },
    WHOLE_NIGHT_MS,
  );

  test.each(SIZES)(
    "on %s, frames are marked, targets are added, changed and dropped, and a report opens",
    async (_name, viewport) => {
      const observatory = await startNight();
      const { ok, served } = observatory;
      served.setSpeed(0);
      await ok("pause_night", { lock: SCRIPT });
      await observatory.advance(600);
      await ok("write_report", { notes: SCRIPT });
      const { page, faults } = await openPage((await startPage(observatory.place())).url, viewport);
      await card(page, "Now").getByText(SCRIPT).waitFor();

      const count = async (verdict: string) => (await ok("list_frames", { verdict })).data.total;
      const [kept, rejected] = [await count("kept"), await count("rejected")];
      expect(rejected).toBeGreaterThan(0);
      async function mark(verb: string, gained: number) {
        await page.getByRole("button", { name: verb, exact: true }).first().click();
        await sees(page, new RegExp(`^${kept + gained} kept .* ${rejected - gained} rejected$`));
        expect(await count("kept")).toBe(kept + gained);
      }
      await go(page, "Frames");
      await sees(page, /^stars \d+ against/);
      await mark("Reject", -1);
      await mark("Undo", 0);
      await mark("Keep", 1);
      await page.getByRole("radio", { name: "Rejected" }).check();
      await expect.poll(() => page.locator(".frame").count(), SLOW).toBe(rejected - 1);
      await page.getByRole("radio", { name: "All" }).check();
      await expect.poll(() => page.locator(".frame img").count(), SLOW).toBe(kept + rejected);
      await fits(page);

      await go(page, "Season");
      await card(page, "M31")
        .getByText(`${Number(((kept + 1) / 30).toFixed(1))} of 7 h`)
        .first()
        .waitFor();
      await press(page, "Add a target");
      await page.getByLabel("Name").fill("rosette");
      await page.getByRole("button", { name: /^NGC 2237/ }).click();
      await page.getByLabel("Goal").fill("SHO 12h");
      await sees(page, "SII Ha OIII 4h each");
      await page.getByRole("img", { name: /field over NGC 2237/ }).waitFor();
      expect(planOf(observatory)).toBe(PLAN);
      await confirm(page, "Add to PLAN.md");
      await card(page, "NGC 2237").getByText("0 of 12 h").waitFor();
      let plan = PLAN.replace("\r\n\r\nRules", "\r\n- NGC 2237   SHO 12h\r\n\r\nRules");
      expect(planOf(observatory)).toBe(plan);

      await press(page, "Change M31");
      await page.getByLabel("Goal").fill((await page.getByLabel("Goal").inputValue()).replace("x 210", "x 240"));
      await page.getByRole("radio", { name: "2" }).check();
      await confirm(page, "Save to PLAN.md");
      await card(page, "M31")
        .getByText(/ of 8 h$/)
        .first()
        .waitFor();
      plan = plan.replace(/x 210 {3}prio 1( {3}".*")/, "x 240$1   prio 2");
      expect(planOf(observatory)).toBe(plan);

      await press(page, "Drop M33");
      await confirm(page, "Drop it");
      expect(planOf(observatory)).toBe(plan.replace("x 210\r", "x 210 (on hold)\r"));
      await press(page, "Restore M33");
      await confirm(page, "Restore it");
      expect(planOf(observatory)).toBe(plan);

      await press(page, "Add a target");
      await page.getByLabel("Name").fill(TAG);
      await page.keyboard.press("Enter");
      await sees(page, "This line would not be imaged");
      await press(page, "Add to PLAN.md");
      await page.getByRole("alert").getByText("Nothing was changed").waitFor();
      await page.getByLabel("Goal").fill("RA 5h35m17s Dec -5d23m28s Ha 1h");
      await confirm(page, "Add to PLAN.md");
      await card(page, TAG).getByText("0 of 1 h").first().waitFor();
      expect(planOf(observatory)).toContain(TAG);
      await fits(page);
      await go(page, "Tonight");
      // It is listed whether or not the planner gives it time tonight.
      await card(page, "What comes next").getByText(TAG).first().waitFor({ state: "attached" });

      await go(page, "Nights");
      await page.getByRole("link", { name: /Mon 9 Nov 2026.*M31/ }).click();
      await page.frameLocator("iframe").getByText(SCRIPT).first().waitFor();
      await fits(page);
      expect([faults, await page.locator("body script").count()]).toEqual([[], 0]);

      await press(page, "Red night mode");
      await page.reload();
      for (const view of ["Nights", "Season", "Frames", "Tonight"]) {
        await go(page, view);
        await page.locator("main .view").first().waitFor();
        const { data } = PNG.sync.read(await page.screenshot());
        expect(data.filter((level, at) => (at % 4 === 1 || at % 4 === 2) && level > 8).length, view).toBe(0);
      }
    },
    WHOLE_NIGHT_MS,
  );

  test.each(SIZES)(
    "on %s, it needs its token, obeys no other origin, and says when it has lost N.I.N.A. or the supervisor",
    async (_name, viewport) => {
      const observatory = await startNight();
      const { simulator, ok } = observatory;
      const { run, url, origin, token } = await startPage(observatory.place(), "0.0.0.0:0");
      const { page, response } = await openPage(`${origin}/?token=${token.slice(1)}x`, viewport);
      expect([response?.status(), await page.locator("body").innerText()]).toEqual([
        401,
        expect.stringContaining("token"),
      ]);
      await page.goto(url);
      await headline(page, /^Imaging M31/);
      expect(page.url()).toBe(`${origin}/`);

      // Another port of the same host is sent the cookie.
      await page.goto((await startInbox()).url);
      await page.evaluate(
        (stow) =>
          fetch(stow, { method: "POST", mode: "no-cors", credentials: "include", body: "{}" }).then(
            () => 0,
            () => 0,
          ),
        `${origin}/api/stow`,
      );
      expect([simulator.isSequenceRunning, (await ok("get_night_status")).data.held]).toEqual([true, null]);

      async function looksLost(words: string) {
        await page.getByRole("banner").getByText(words).waitFor();
        await sees(page, /^Last known, at/);
        expect(await page.getByText(/^Live/).count()).toBe(0);
        expect(await page.getByRole("button", { name: "Pause" }).isDisabled()).toBe(true);
        expect(await page.getByRole("button", { name: "Stow" }).isDisabled()).toBe(false);
      }
      await page.goto(origin);
      await headline(page, /^Imaging M31/);
      await page.context().setOffline(true);
      await looksLost("The supervisor cannot be reached");
      await page.context().setOffline(false);
      await sees(page, /^Live \d\d:\d\d$/);

      if (process.platform !== "win32") {
        run.child.kill("SIGSTOP");
        await looksLost("The supervisor is not answering").finally(() => run.child.kill("SIGCONT"));
        await sees(page, /^Live/);
      }
      simulator.inject({ kind: "close" });
      await looksLost("N.I.N.A. is not answering");
      run.child.kill("SIGKILL");
      await looksLost("The supervisor cannot be reached");
    },
    WHOLE_NIGHT_MS,
  );
});
