import type { Command } from 'commander';

export function addReadingCommands(program: Command): void {
  program.commandsGroup('Read results:');
}
