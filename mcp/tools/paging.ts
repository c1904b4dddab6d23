import { z } from "zod";
import { type Answer, ANSWER_LIMIT } from "../model/answer.ts";

export const pagingArgs = {
  limit: z.int().min(1).nullish().describe("Most rows to return"),
  offset: z.int().min(0).default(0).describe("Rows to skip"),
};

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
