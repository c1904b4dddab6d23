/** `fail` would spoil a night, `warn` deserves a look, and `skipped` could not be tried. */
export type Status = "ok" | "warn" | "fail" | "skipped";

export interface Finding {
  status: Status;
  /** What was found. */
  detail: string;
  /** What to change, in N.I.N.A.'s own labels. Empty when there is nothing to do. */
  fix: string;
}

export interface Check extends Finding {
  name: string;
}

export const ok = (detail: string): Finding => ({ status: "ok", detail, fix: "" });
export const warn = (detail: string, fix: string): Finding => ({ status: "warn", detail, fix });
export const fail = (detail: string, fix: string): Finding => ({ status: "fail", detail, fix });
export const skipped = (detail: string, fix: string): Finding => ({ status: "skipped", detail, fix });
