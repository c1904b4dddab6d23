import { args } from "../model/args.ts";
import { defineTool, type Tool } from "./tool.ts";

export const setupTools: Tool[] = [
  defineTool({
    name: "check_setup",
    description:
      "Find what would spoil a night in N.I.N.A.'s settings, the image folder and PLAN.md, each with the setting to " +
      "change. Moves and connects nothing.",
    effect: "reads",
    input: args({}),
    async run(_input, context) {
      const { checkSetup, describeSetup } = await import("../setup/index.ts");
      const setup = await checkSetup(context);
      return { text: describeSetup(setup), data: setup };
    },
  }),
];
