import { type Command, Option } from 'commander';
import {
  budgetOption,
  concurrencyOption,
  jsonOption,
  lazily,
  parseCount,
  runArgument,
  simulateOption,
  storeOption,
  withExamples,
} from '../options.ts';

const seedOption = (): Option => new Option('--seed <n>', 'picks the sample').argParser(parseCount).default(1);

const labelsOption = (): Option =>
  new Option('--labels <file>', 'store the labels in a CSV: case_id, label, and prompt, model or repeat if needed');

export function addDecidingCommands(program: Command): void {
  program.commandsGroup('Decide:');

  withExamples(program.command('failures'), [
    'evalpipe failures',
    'evalpipe failures --candidate before@haiku --examples 5',
  ])
    .description('group what failed, say what mending it is worth, and suggest how')
    .summary('group what failed, and say what to mend first')
    .addArgument(runArgument())
    .option('--candidate <name>', 'only this prompt, model or prompt@model')
    .option('--groups <n>', 'how many to show (default: 5)', parseCount)
    .option('--examples <n>', 'for each group (default: 2)', parseCount)
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/failures.ts')));

  withExamples(program.command('compare'), [
    'evalpipe compare --fail-on regression',
    'evalpipe compare before after',
    'evalpipe compare 20270104-09:before@sonnet latest:after@haiku',
  ])
    .description('compare two runs or candidates, case by case')
    .argument('[a]', 'RUN, RUN:CANDIDATE, or a CANDIDATE of the latest run', 'previous')
    .argument('[b]', 'the same; a RUN is an id, "latest" or "previous"', 'latest')
    .addOption(
      new Option('--fail-on <what>', 'exit 1 on a drop beyond noise, or on any broken case').choices([
        'regression',
        'broken',
      ]),
    )
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/compare.ts')));

  withExamples(program.command('improve'), [
    'evalpipe improve --budget 2',
    'evalpipe improve --candidate before@haiku --output prompts',
  ])
    .description('have Claude rewrite the prompt of a candidate that missed the bar, and test each rewrite')
    .summary('have Claude rewrite a prompt, and test the rewrite')
    .addArgument(runArgument())
    .option('--candidate <name>', 'this prompt, model or prompt@model (default: the cheapest under the bar)')
    .option('--rewriter <model>', 'the model that rewrites', 'claude-opus-5-6')
    .option('--rewrites <n>', 'the most to try', parseCount, 5)
    .option('--output <dir>', 'where to write the new prompt and its diff', '.')
    .addOption(simulateOption())
    .addOption(budgetOption())
    .addOption(concurrencyOption())
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/improve.ts')));

  withExamples(program.command('label'), [
    'evalpipe label --sample 50',
    'evalpipe label --output sheet.csv',
    'evalpipe label --labels sheet.csv',
  ])
    .description("grade a sample yourself, blind to the judge's verdict")
    .addArgument(runArgument())
    .option('--sample <n>', 'how many outputs', parseCount, 30)
    .addOption(seedOption())
    .option('--output <file>', 'write the sample as a CSV to fill in')
    .addOption(labelsOption().conflicts('output'))
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/label.ts')));

  withExamples(program.command('calibrate'), [
    'evalpipe calibrate --labels sheet.csv',
    'evalpipe calibrate --repeats 5 --budget 1',
  ])
    .description('measure the judge against your labels and against code')
    .addArgument(runArgument())
    .addOption(labelsOption())
    .option('--repeats <n>', 'also ask the judge this many times about each output', parseCount)
    .option('--sample <n>', 'how many outputs --repeats takes', parseCount, 30)
    .addOption(seedOption())
    .addOption(simulateOption())
    .addOption(budgetOption())
    .addOption(concurrencyOption())
    .option('--no-cache', 'do not reuse stored verdicts')
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/calibrate.ts')));
}
