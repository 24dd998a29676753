import type { Command } from 'commander';

export function addDecidingCommands(program: Command): void {
  program.commandsGroup('Decide:');
}
