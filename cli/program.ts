import { Command } from 'commander';
import { VERSION } from '../lib/package.ts';
import { addDecidingCommands } from './groups/deciding.ts';
import { addOperatingCommands } from './groups/operating.ts';
import { addProductionCommands } from './groups/production.ts';
import { addReadingCommands } from './groups/reading.ts';
import { addRunningCommands } from './groups/running.ts';
import { tellOfStoreAbove } from './settings/store-above.ts';

/** groups/ declares the commands and imports nothing heavy, so `--help` is instant. Each loads its file in commands/ when run. */
export function createProgram(): Command {
  const program = new Command('evalpipe')
    .description('Finds the cheapest Claude prompt and model that is good enough, and checks that it still is.')
    .version(VERSION)
    .showSuggestionAfterError()
    .hook('preAction', (_program, command) => tellOfStoreAbove(command))
    .exitOverride();
  addRunningCommands(program);
  addReadingCommands(program);
  addDecidingCommands(program);
  addProductionCommands(program);
  addOperatingCommands(program);
  program.showHelpAfterError(
    'To run a pipeline or a promptfoo config: evalpipe start FILE. `evalpipe --help` lists the commands.',
  );
  for (const command of program.commands) {
    const name = `evalpipe ${command.name()}`;
    command.showHelpAfterError(`Usage: ${name} ${command.usage()}. \`${name} --help\` says more.`);
  }
  return program;
}
