// Every action says what it will do, and then what came of it.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Outcome } from "../views.ts";
import { messageOf, post, wasAnswered } from "./link.ts";
import { closeDialog, Dialog } from "./parts.tsx";

export interface Acting {
  isBusy: boolean;
  outcome?: Outcome;
  failure?: string;
  act(path: string, body?: object): void;
}

export function useAction(): Acting {
  const [state, setState] = useState<Omit<Acting, "act">>({ isBusy: false });
  function act(path: string, body?: object): void {
    if (state.isBusy) return;
    setState({ isBusy: true });
    post<Outcome>(path, body).then(
      (outcome) => setState({ isBusy: false, outcome }),
      (error) => {
        const doubt = wasAnswered(error) ? "" : " It is not known whether this was done.";
        setState({ isBusy: false, failure: messageOf(error) + doubt });
      },
    );
  }
  return { ...state, act };
}

export function Failure({ failure }: Pick<Acting, "failure">): JSX.Element | null {
  return failure ? (
    <p class="note bad" role="alert">
      {failure}
    </p>
  ) : null;
}

export function Result({ outcome: { said, confirmed } }: { outcome: Outcome }): JSX.Element {
  const done = useRef<HTMLButtonElement>(null);
  useEffect(() => done.current?.focus(), []);
  return (
    <>
      <div class="stack" role="status">
        <p class="lines">{said}</p>
        {confirmed && <p class="note">{confirmed}</p>}
      </div>
      <div class="buttons">
        <button ref={done} class="primary" onClick={closeDialog}>
          Done
        </button>
      </div>
    </>
  );
}

interface ConfirmProps {
  title: string;
  verb: string;
  path: string;
  body?: object;
  isGrave?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

export function Confirm({ title, verb, path, body, isGrave, onClose, children }: ConfirmProps): JSX.Element {
  const { isBusy, outcome, failure, act } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      {outcome ? (
        <Result outcome={outcome} />
      ) : (
        <>
          {children}
          <Failure failure={failure} />
          <div class="buttons">
            {!isBusy && <button onClick={closeDialog}>Cancel</button>}
            <button class={isGrave ? "grave" : "primary"} aria-busy={isBusy} onClick={() => act(path, body)}>
              {isBusy ? "Waiting for the observatory…" : verb}
            </button>
          </div>
        </>
      )}
    </Dialog>
  );
}
