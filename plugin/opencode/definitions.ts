// The agents and commands, read from the Markdown that ships with the package.
import { join } from "node:path";
import { packagePath, readText, readTextIfPresent } from "../../mcp/base/files.ts";

export const WORKER_AGENT = "worker";
export const CONSOLE_AGENT = "nina_planner";
export const STOW_DESCRIPTION = "Stop, park and warm up now; needs no model";

const COMMANDS = ["tonight", "status", "season"];

/** A bound on one run's model requests, beside its deadline. */
export const WORKER_STEPS = 25;

export interface Definition {
  description: string;
  text: string;
}

export interface Definitions {
  worker: Definition;
  console: Definition;
  commands: Record<string, Definition>;
}

export const mentionsConsole = (text: string): boolean => /(?<![\w@./])@nina[_-]planner(?![\w/-])/i.test(text);

function parseDefinition(markdown: string): Definition {
  const [, frontMatter = "", text = ""] = /^(?:---\r?\n([^]*?)\r?\n---)?([^]*)$/.exec(markdown) ?? [];
  return { description: /^description: *(.*)$/m.exec(frontMatter)?.[1] ?? "", text: text.trim() };
}

/** A project's own copy of a file wins over the package's. */
export function readDefinitions(projectDir: string): Definitions {
  const read = (path: string): Definition =>
    parseDefinition(readTextIfPresent(join(projectDir, path)) ?? readText(packagePath(path)));

  // opencode gives a project's AGENTS.md to every agent. Where that lacks the rules, our agents carry them.
  const hasRules = /^#+ Observatory rules/im.test(readTextIfPresent(join(projectDir, "AGENTS.md")) ?? "");
  const withRules = ({ description, text }: Definition): Definition => ({
    description,
    text: hasRules ? text : `${text}\n\n${readText(packagePath("AGENTS.md"))}`,
  });

  return {
    worker: withRules({ ...read("worker.md"), description: "Looks after the night unattended; the plugin prompts it" }),
    console: withRules(read(`.opencode/agents/${CONSOLE_AGENT}.md`)),
    commands: Object.fromEntries(COMMANDS.map((name) => [name, read(`.opencode/commands/${name}.md`)])),
  };
}
