import { type Command, InvalidArgumentError } from "commander";
import { show } from "./show.ts";

function percent(text: string): number {
  const value = Number(text.replace(/%$/, ""));
  if (value >= 1 && value <= 100) return value / 100;
  throw new InvalidArgumentError("Give a percentage from 1 to 100, such as 40.");
}

export function addSeasonCommands(program: Command): void {
  program
    .command("season")
    .description("show each target's hours, best months, last chance and likely finish, with a chart of the year")
    .argument("[wishlist]", "a file in place of PLAN.md")
    .option("--clear <percent>", "the share of dark hours that are clear, in place of the one learnt", percent)
    .option("--no-chart", "leave out the picture")
    .action((wishlist: string | undefined, { clear, chart }: { clear?: number; chart: boolean }) =>
      show("get_season", { wishlist, clear_share: clear, chart }),
    );
}
