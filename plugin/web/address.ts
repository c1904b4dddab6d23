import { z } from "zod";

export interface WebAddress {
  /** A name or an IP address, with no brackets. */
  host: string;
  /** 0 is any free one. */
  port: number;
}

const FORM = /^(?:(?:\[(?<bracketed>[\da-f:.]+)\]|(?<host>[\w.-]+)):)?(?<port>\d{1,5})$/i;
const HIGHEST_PORT = 65_535;

/** `[HOST:]PORT`. Without a host it is this computer alone. */
export const webAddressSchema = z.coerce.string().transform((text, context): WebAddress => {
  const { bracketed, host, port } = FORM.exec(text.trim())?.groups ?? {};
  if (Number(port) <= HIGHEST_PORT)
    return { host: (bracketed ?? host ?? "127.0.0.1").toLowerCase(), port: Number(port) };
  context.addIssue({ code: "custom", message: "expected PORT or HOST:PORT, such as 8080 or 0.0.0.0:8080" });
  return z.NEVER;
});
