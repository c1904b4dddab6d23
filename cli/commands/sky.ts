import type { Command } from "commander";

export function addSkyCommands(_program: Command): void {}
