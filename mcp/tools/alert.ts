import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { digest } from "../base/files.ts";
import { hostZone } from "../base/time.ts";
import { WORKER_NOTICE } from "../model/alerts.ts";
import { args } from "../model/args.ts";
import { readTime } from "../nina/application.ts";
import { recordEvent } from "../store/events.ts";
import { History } from "../store/ledger-history.ts";
import { defineTool, type Tool } from "./tool.ts";

export const alertTools: Tool[] = [
  defineTool({
    name: "alert_owner",
    description: "Send the owner's phone what only a person can put right. At most one goes out an hour.",
    effect: "writes",
    input: args({ message: z.string().trim().min(1).max(500) }),
    async run({ message }, { nina, projectDir, caller, log }) {
      const time = await readTime(nina).catch((error: unknown) => void log(`alert_owner: ${messageOf(error)}`));
      const { nowMs: atMs, zone } = time ?? { nowMs: Date.now(), zone: hostZone };
      // Only the supervisor knows the address, so the message waits for it among the notices.
      const notices = new History(projectDir);
      notices.add({ kind: "notice", id: WORKER_NOTICE + digest(`${atMs} ${message}`), text: message, atMs });
      notices.save();
      const author = caller === "unattended" ? "worker" : "console";
      recordEvent(projectDir, { kind: "note", atMs, author, text: `For the owner: ${message}` }, zone);
      return { text: "Noted in PROGRESS.md. The supervisor sends it, if it runs and has an alert address." };
    },
  }),
];
