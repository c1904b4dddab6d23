import { z } from "zod";
import { isoLocal, type Zone } from "../base/time.ts";
import { type Answer, ANSWER_LIMIT } from "../model/answer.ts";

export const pagingArgs = {
  limit: z.int().min(1).nullish(),
  offset: z.int().min(0).default(0),
};

/** For `historyAnswer`, which has to know an offset of 0 from none. */
export const historyArgs = { ...pagingArgs, offset: z.int().min(0).optional() };

export interface Paging {
  limit?: number | null;
  offset: number;
}

/**
 * A table under `key`, beside `rest`. Programs get every row that they asked for. Without a `limit` the text holds
 * only the rows that fit a model's budget, and `next_offset` says where to go on.
 */
export function tableAnswer(key: string, rows: readonly unknown[], paging: Paging, rest: object = {}): Answer {
  const page = (count: number): object => {
    const end = paging.offset + count;
    const next = end < rows.length ? { next_offset: end } : {};
    return { ...rest, total: rows.length, ...next, [key]: rows.slice(paging.offset, end) };
  };
  const data = page(paging.limit ?? rows.length);
  if (paging.limit) return { data };

  let room = ANSWER_LIMIT - JSON.stringify(page(0)).length - 40;
  const overflow = rows.slice(paging.offset).findIndex((row) => (room -= JSON.stringify(row).length + 1) < 0);
  return overflow < 0 ? { data } : { data, text: JSON.stringify(page(Math.max(overflow, 1))) };
}

/**
 * The same for rows in order of time. A model that names no page is shown the newest that fit, still oldest first,
 * with the `offset` of the first, and the `next_offset` that later rows will have.
 * `shown` puts a row into the form that suits it best.
 */
export function historyAnswer<Row>(
  key: string,
  rows: readonly Row[],
  { limit, offset: given }: Partial<Paging>,
  { rest = {}, shown = (row) => row }: { rest?: object; shown?: (row: Row) => unknown } = {},
): Answer {
  const paging = { limit, offset: given ?? 0 };
  const { data } = tableAnswer(key, rows, paging, rest);
  const shownRows = rows.map(shown);
  const asked = tableAnswer(key, shownRows, paging, rest);
  if (!asked.text || given !== undefined) return { data, text: asked.text ?? JSON.stringify(asked.data) };

  const newest = (offset: number): object => ({
    ...rest,
    total: rows.length,
    offset,
    next_offset: rows.length,
    note: "These are the newest rows. For earlier ones, give an offset.",
    [key]: shownRows.slice(offset),
  });
  let room = ANSWER_LIMIT - JSON.stringify(newest(rows.length)).length;
  const lastLeftOut = shownRows.findLastIndex((row) => (room -= JSON.stringify(row).length + 1) < 0);
  return { data, text: JSON.stringify(newest(Math.min(lastLeftOut + 1, rows.length - 1))) };
}

/** Programs get UTC. A model reads the observatory's own time everywhere else. */
export const inLocalTime =
  (column: string, zone: Zone) =>
  (row: Record<string, unknown>): object => ({ ...row, [column]: isoLocal(Date.parse(String(row[column])), zone) });
