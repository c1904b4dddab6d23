// The page's way to its server. It polls: a stream for each tab would use up the browser's six connections.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Pulse, Shown } from "../views.ts";

const PULSE_EVERY_MS = 1000;
const PULSE_WAIT_MS = 3000;
const VIEW_WAIT_MS = 60_000;
const RETRY_MS = 2000;
const TYPING_MS = 300;
const UNAUTHORISED = 401;

class Refusal extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Refusal ? error.message : "The connection to the observatory was lost.";

/** False when the request may have arrived although its answer did not. */
export const wasAnswered = (error: unknown): boolean => error instanceof Refusal;

async function request<Value>(path: string, options: RequestInit): Promise<Value> {
  const response = await fetch(`api/${path}`, options);
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return (await response.json()) as Value;
}

export const post = <Value>(path: string, body: object = {}): Promise<Value> =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export interface Link {
  pulse?: Pulse;
  /** `waking` is a page that has not heard yet since it was opened or came back into view. */
  state: "waking" | "up" | "down" | "refused";
}

export function useLink(): Link {
  const [link, setLink] = useState<Link>({ state: "waking" });
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let turn = 0;
    async function beat(): Promise<void> {
      const own = ++turn;
      const heard = await request<Pulse>("pulse", { signal: AbortSignal.timeout(PULSE_WAIT_MS) }).then(
        (pulse): Link => ({ pulse, state: "up" }),
        (error): Link => ({ state: error instanceof Refusal && error.status === UNAUTHORISED ? "refused" : "down" }),
      );
      if (own !== turn) return;
      setLink((before) => ({ ...before, ...heard }));
      timer = setTimeout(beat, PULSE_EVERY_MS);
    }
    // A phone freezes a hidden page, so it stops looking live before it goes.
    document.addEventListener("visibilitychange", () => {
      clearTimeout(timer);
      turn += 1;
      setLink((before) => (before.state === "up" ? { ...before, state: "waking" } : before));
      if (!document.hidden) void beat();
    });
    void beat();
  }, []);
  return link;
}

/** Fetched again whenever `version` changes. An answer that a later one has overtaken is dropped. */
export function useView<Value>(path: string, version: string | undefined): Shown<Value> {
  const [shown, setShown] = useState<Shown<Value>>({});
  const [failures, setFailures] = useState(0);
  const turns = useRef({ asked: 0, shown: 0 }).current;
  useEffect(() => {
    if (version === undefined) return;
    const own = ++turns.asked;
    request<Shown<Value>>(path, { signal: AbortSignal.timeout(VIEW_WAIT_MS) }).then(
      (answer) => {
        if (own < turns.shown) return;
        turns.shown = own;
        setShown(answer);
      },
      (error) => {
        if (own < turns.asked) return;
        setShown(({ value }) => ({ value, error: messageOf(error) }));
        setTimeout(() => setFailures((count) => count + 1), RETRY_MS);
      },
    );
  }, [path, version, failures, turns]);
  return shown;
}

/** The answer to what is being typed, once the typing pauses. `isOld` while it belongs to earlier words. */
export function useAnswer<Value>(path: string, body: object | undefined): Shown<Value> & { isOld: boolean } {
  const question = JSON.stringify(body);
  const [answer, setAnswer] = useState<Shown<Value> & { to?: string }>({});
  useEffect(() => {
    if (!question) return;
    let isCurrent = true;
    const settle = (shown: Shown<Value>): void => void (isCurrent && setAnswer({ ...shown, to: question }));
    const timer = setTimeout(() => {
      post<Value>(path, JSON.parse(question) as object).then(
        (value) => settle({ value }),
        (error) => settle({ error: messageOf(error) }),
      );
    }, TYPING_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [path, question]);
  return question ? { ...answer, isOld: answer.to !== question } : { isOld: false };
}
