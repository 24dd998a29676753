import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  budgetOption,
  concurrencyOption,
  jsonOption,
  lazily,
  simulateOption,
  storeOption,
  withExamples,
} from '../options.ts';

export function addProductionCommands(program: Command): void {
  program.commandsGroup('Watch production:');

  withExamples(withNightOptions(program.command('monitor')), [
    'evalpipe monitor pipeline.yaml --batch --budget 2',
    'evalpipe monitor pipeline.yaml --traffic export.parquet --date 2027-01-03',
    'evalpipe monitor pipeline.yaml --accept',
  ])
    .description("grade a sample of a day's traffic, and alert on drift")
    .argument('<file>', 'a pipeline with a `monitor` section')
    .option('--date <day>', 'the day of the traffic, as YYYY-MM-DD (default: yesterday, in UTC)', parseDate)
    .addOption(
      new Option(
        '--accept',
        'grade nothing: make the latest alerts, or the nights from --date on, the new baseline',
      ).conflicts('traffic'),
    )
    .addOption(concurrencyOption())
    .addOption(simulateOption())
    .action(lazily(() => import('../commands/monitor.ts')));

  const settings = ['at', 'cron', 'timeZone', 'since', 'traffic', 'batch', 'budget', 'judge'];
  const actions = ['list', 'pause', 'unpause', 'remove'];
  const action = (name: string, description: string): Option =>
    new Option(`--${name}`, description).conflicts([...settings, ...actions.filter((other) => other !== name)]);
  withExamples(withNightOptions(program.command('schedule')), [
    'evalpipe schedule pipeline.yaml --at 03:30 --time-zone Europe/Paris --batch',
    'evalpipe schedule',
    'evalpipe schedule pipeline.yaml --pause',
  ])
    .description('run `monitor` every night, on a Temporal Schedule')
    .argument('[file]', 'the pipeline to schedule; without it, the schedules are listed')
    .option('--at <time>', 'when to grade the day before (default: 02:00)', parseTime)
    .addOption(new Option('--cron <expression>', 'in place of --at').conflicts('at'))
    .option('--time-zone <zone>', "of the schedule and of the traffic's days (default: UTC)", parseTimeZone)
    .option('--since <day>', 'also grade the past days from this one on, to have a baseline at once', parseDate)
    .addOption(action('list', 'list the schedules'))
    .addOption(action('pause', 'skip its nights until --unpause'))
    .addOption(action('unpause', 'go on after --pause'))
    .addOption(action('remove', 'delete the schedule, and keep its nights'))
    .addOption(simulateOption().hideHelp())
    .action(lazily(() => import('../commands/schedule.ts')));

  withExamples(program.command('promote'), [
    'evalpipe promote',
    'evalpipe promote --output answers.yaml',
    'evalpipe promote --from answers.yaml',
  ])
    .description("add a night's failures to the dataset, with the answers that you expect")
    .argument('[run]', 'a `monitor` run, by its id or the start of it (default: the latest)')
    .option('--output <file>', 'write the failures to a YAML, JSONL or CSV file to fill in, and ask nothing')
    .addOption(new Option('--from <file>', 'add the failures that have been answered in that file').conflicts('output'))
    .option('--pipeline <file>', 'the pipeline, if it is not where the run found it')
    .option('--into <file>', "which of the dataset's files to add to (default: the first)")
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/promote.ts')));
}

function withNightOptions(command: Command): Command {
  return command
    .option('--traffic <file>', "JSONL, CSV or Parquet, in place of the pipeline's; it may hold {date} or be a glob")
    .option('--batch', 'use Message Batches: half the price, up to a day')
    .option('--judge <model>', "use this judge in place of the file's")
    .addOption(budgetOption())
    .addOption(jsonOption())
    .addOption(storeOption());
}

function parseDate(text: string): string {
  if (new Date(text).toJSON()?.slice(0, 10) === text) return text;
  throw new InvalidArgumentError('Give a day such as 2027-01-03.');
}

/** As a cron expression. */
function parseTime(text: string): string {
  const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  if (!hour) throw new InvalidArgumentError('Give a time such as 02:00 or 23:30.');
  return `${Number(minute)} ${Number(hour)} * * *`;
}

function parseTimeZone(text: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
  } catch {
    throw new InvalidArgumentError('Give a zone such as UTC or Europe/Paris.');
  }
}
