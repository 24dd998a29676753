import { type Command, Option } from 'commander';
import {
  concurrencyOption,
  jsonOption,
  lazily,
  parseDays,
  parseListenAddress,
  storeOption,
  withExamples,
} from '../options.ts';

export function addOperatingCommands(program: Command): void {
  program.commandsGroup('Operate:');

  program
    .command('up')
    .description('keep the Temporal server and a worker running')
    .addOption(storeOption())
    .action(lazily(() => import('../commands/up.ts')));

  program
    .command('down')
    .description('stop the Temporal server and its worker')
    .addOption(storeOption())
    .action(lazily(() => import('../commands/down.ts')));

  withExamples(program.command('worker'), [
    'TEMPORAL_ADDRESS=temporal.internal:7233 evalpipe worker --store s3://my-bucket/evals',
    'evalpipe worker --log-format json --metrics 0.0.0.0:9464',
  ])
    .description("do a Temporal cluster's work until stopped")
    .addOption(concurrencyOption())
    .addOption(new Option('--log-format <format>', 'how to log').choices(['text', 'json']).default('text'))
    .option('--metrics <[ip:]port>', "serve Temporal's Prometheus metrics (default IP: 127.0.0.1)", parseListenAddress)
    .addOption(storeOption())
    .action(lazily(() => import('../commands/worker.ts')));

  withExamples(program.command('prune'), ['evalpipe prune --older-than 30d --dry-run', 'evalpipe prune 20270104-0930'])
    .description('delete old runs and stored replies')
    .argument('[runs...]', 'runs to delete, whatever their age')
    .option('--older-than <age>', 'delete runs and replies older than this, such as 30d or 12h', parseDays)
    .option('--dry-run', 'only say what would be deleted')
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/prune.ts')));
}
