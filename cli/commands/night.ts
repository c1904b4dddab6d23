import { type Command, Option } from "commander";
import { UserError } from "../../mcp/base/errors.ts";
import { addFollowUpCommand, decide } from "./follow-up.ts";
import { ask, show } from "./show.ts";

interface Until {
  tonight?: boolean;
  always?: boolean;
}

const untilOf = ({ tonight, always }: Until): string | undefined =>
  always ? "always" : tonight ? "tonight" : undefined;

/** The name ends where the wishlist's own reader says that it does. */
async function splitLine(words: string[]): Promise<{ name: string; line?: string }> {
  const { parseWishlist } = await import("../../mcp/wishlist/index.ts");
  const text = words.join(" ").replace(/\s+/g, " ").trim();
  const read = /^line \d+/i.exec(text)?.[0] ?? parseWishlist(`- ${text}`).wishes[0]?.target.name;
  const at = read ? text.toLowerCase().indexOf(read.toLowerCase()) : -1;
  if (!read || at < 0) return { name: text };
  return { name: read, line: text.slice(at + read.length).replace(/^[\s:,]+/, "") || undefined };
}

const DURATION = /^(?:for )?(?:(\d+(?:\.\d+)?|an?) ?h(?:ours?|rs?)?)? ?(?:(\d+) ?(?:m|mins?|minutes?)?)?$/i;

function pauseOf(words: string[]): { minutes?: number; until?: string } {
  const text = words.join(" ");
  if (!text || text === "tonight") return {};
  const until = /^(?:until |till )?(\d{1,2}:\d\d|\d{4}-.*)$/i.exec(text)?.[1];
  if (until) return { until };
  const [, hour, minute = "00", half] = /^(?:until |till )?(1[0-2]|[1-9])(?::(\d\d))? ?([ap])m$/i.exec(text) ?? [];
  if (half) return { until: `${(Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0)}:${minute}` };
  const [, hours = "0", minutes = "0"] = DURATION.exec(text) ?? [];
  const total = Number(hours.replace(/^an?$/i, "1")) * 60 + Number(minutes);
  if (total > 0) return { minutes: total };
  throw new UserError(`"${text}" is not a time. Write it like: pause 45, pause 2h, or pause until 23:30.`);
}

const reasonOf = (lock: string[] | true | undefined): string | undefined =>
  lock === true ? "Locked from the shell" : lock?.join(" ");

function addTargetCommands(program: Command): void {
  const tonight = (): Option => new Option("--tonight", "only for tonight, leaving PLAN.md as it is");
  const lines = [
    ["add", "add a line to PLAN.md, such as: add Rosette Ha 10h", tonight()],
    ["set", "rewrite a target's line, such as: set Soul Nebula 2x2 mosaic Ha 4h", tonight()],
    ["now", "image a target as soon as the frame ends", new Option("--always", "also write its line into PLAN.md")],
  ] as const;
  for (const [action, description, option] of lines) {
    program
      .command(action)
      .description(description)
      .argument("<line...>", "the name, and any words after it")
      .addOption(option)
      // A southern declination looks like an option.
      .allowUnknownOption()
      .action(async (words: string[], options: Until) => {
        const unknown = words.find((word) => word.startsWith("--"));
        if (unknown) throw new UserError(`Unknown option ${unknown}. See: nina-planner ${action} --help`);
        await decide("change_target", { action, ...(await splitLine(words)), until: untilOf(options) });
      });
  }
  program
    .command("skip")
    .description("leave a target out tonight, as soon as the frame ends")
    .argument("[name...]", "by default the running target")
    .option("--always", "the same as drop")
    .option("--minutes <n>", "only for so long", Number)
    .action((name: string[], { minutes, ...options }: Until & { minutes?: number }) =>
      decide("change_target", { action: "skip", name: name.join(" ") || undefined, until: untilOf(options), minutes }),
    );
  program
    .command("drop")
    .description("put a target's line in PLAN.md on hold; it keeps its hours")
    .argument("<name...>")
    .action((name: string[]) => decide("change_target", { action: "skip", name: name.join(" "), until: "always" }));
  program
    .command("restore")
    .description("take back a skip, a drop or any other change to a target")
    .argument("<name...>")
    .action((name: string[]) => decide("change_target", { action: "restore", name: name.join(" ") }));
}

export function addNightCommands(program: Command): void {
  program
    .command("status")
    .description("say what is happening, what is loaded, and what is wrong")
    .action(() => show("get_night_status"));
  program
    .command("tonight")
    .description("show tonight's schedule, and write its chart to a file")
    .action(() => show("plan_night", { chart: true }));
  addTargetCommands(program);
  addFollowUpCommand(program);
  program
    .command("pause")
    .description("stow when the frame ends, and go on later")
    .argument("[time...]", "45, 2h or until 23:30; by default the rest of the night")
    .option("--lock [reason...]", "until you resume")
    .action((words: string[], { lock }: { lock?: string[] | true }) =>
      decide("pause_night", { ...pauseOf(words), lock: reasonOf(lock) }),
    );
  program
    .command("resume")
    .description("go on after a stop, a pause or a lock")
    .action(() => decide("run_night", { resume: true }));
  program
    .command("stow")
    .description("park at once, abandoning the frame")
    .option("--lock [reason...]", "and stay so until you resume")
    .action(async ({ lock }: { lock?: string[] | true }) => {
      const { text, data } = await ask("stow", { lock: reasonOf(lock) });
      console.log(text);
      if (!data?.stowed) process.exitCode = 1;
    });
}
