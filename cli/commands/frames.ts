import type { Command } from "commander";

export function addFrameCommands(_program: Command): void {}
