import type { Command } from 'commander';

export function addRunningCommands(program: Command): void {
  program.commandsGroup('Run:');
}
