import { type Command, Option } from 'commander';
import { FORMAT_NAMES } from '../../lib/reports/report.ts';
import { jsonOption, lazily, parseCount, parsePort, runArgument, storeOption, withExamples } from '../options.ts';

export function addReadingCommands(program: Command): void {
  program.commandsGroup('Read results:');

  program
    .command('runs')
    .description('list runs, newest first')
    .option('--limit <n>', 'how many (default: 20, or all with --json)', parseCount)
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/runs.ts')));

  withExamples(program.command('report'), ['evalpipe report', 'evalpipe report 20270104 --output report.json'])
    .description("print a run's report, or write it to a file")
    .addArgument(runArgument())
    .addOption(new Option('--format <format>', 'default: by the ending of --output, or table').choices(FORMAT_NAMES))
    .option('--output <file>', 'write it here')
    .option('--baseline <run>', 'with --format md or html: say what changed since this run')
    .addOption(jsonOption().conflicts('format'))
    .addOption(storeOption())
    .action(lazily(() => import('../commands/report.ts')));

  withExamples(program.command('view'), ['evalpipe view', 'evalpipe view 20270104 --port 8080 --no-open'])
    .description('show the results in a browser')
    .argument('[run]', 'an id, or the start of one (default: list them all)')
    .option('--port <n>', 'on 127.0.0.1 (default: 7357, or any free one)', parsePort)
    .option('--no-open', 'only print the address')
    .addOption(storeOption())
    .action(lazily(() => import('../commands/view.ts')));

  withExamples(program.command('query'), [
    'evalpipe query "SELECT model, sum(cost_usd) FROM calls GROUP BY model"',
    `evalpipe query "FROM results WHERE status = 'fail'" --csv > failures.csv`,
    'evalpipe query "DESCRIBE grades"',
  ])
    .description('run SQL over the views runs, cases, results, grades, calls and candidates')
    .summary('run SQL over every run')
    .argument('<sql>', 'in the DuckDB dialect')
    .addOption(jsonOption())
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .addOption(storeOption())
    .action(lazily(() => import('../commands/query.ts')));
}
