/** The most that a default answer's text may hold. */
export const ANSWER_LIMIT = 8000;

export interface Picture {
  mimeType: string;
  bytes: Uint8Array;
}

export interface Answer {
  /** All that a model sees. Defaults to `data` as JSON. */
  text?: string;
  data?: object;
  picture?: Picture;
}
