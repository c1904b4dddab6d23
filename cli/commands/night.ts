import type { Command } from "commander";

export function addNightCommands(_program: Command): void {}
