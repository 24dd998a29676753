import { type Command, Option } from 'commander';
import {
  budgetOption,
  concurrencyOption,
  jsonOption,
  lazily,
  parseCount,
  parseList,
  parseRate,
  runArgument,
  simulateOption,
  storeOption,
  withExamples,
} from '../options.ts';

export function addRunningCommands(program: Command): void {
  program.commandsGroup('Run:');

  withExamples(program.command('init'), ['evalpipe init', 'evalpipe init evals --ci'])
    .description('write a small working pipeline to start from')
    .argument('[dir]', 'where to write it', '.')
    .option('--ci', "also write GitHub workflows for it, or for the folder's pipeline.yaml if it has one")
    .addOption(new Option('--pipeline <file>', 'write only the workflows, for this pipeline').implies({ ci: true }))
    .action(lazily(() => import('../commands/init.ts')));

  withExamples(withRunOptions(program.command('check')), ['evalpipe check pipeline.yaml --batch'])
    .description('validate a pipeline and estimate its cost; calls no API')
    .action(lazily(() => import('../commands/check.ts')));

  withExamples(withRunOptions(program.command('start').alias('run')), [
    'evalpipe start pipeline.yaml --simulate',
    'evalpipe start pipeline.yaml --models claude-haiku-5-5 --limit 20',
    'evalpipe start pipeline.yaml --early-stop',
    'evalpipe start promptfooconfig.yaml --batch --budget 5 --detach',
  ])
    .description('run a pipeline, and print the table and the decision')
    .addOption(
      new Option('--comment', 'in GitHub Actions: write the job summary, and comment on the pull request').conflicts(
        'detach',
      ),
    )
    .addOption(
      new Option('--baseline <run>', 'say in the comment what changed since this run')
        .implies({ comment: true })
        .conflicts('detach'),
    )
    .action(lazily(() => import('../commands/start.ts')));

  withExamples(program.command('resume'), ['evalpipe resume', 'evalpipe resume 20270104 --budget 10'])
    .description("finish a stopped run, or try a finished one's errors again")
    .addArgument(runArgument('the one that stopped, or the latest'))
    .addOption(budgetOption())
    .addOption(concurrencyOption())
    .addOption(simulateOption())
    .addOption(detachOption())
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/resume.ts')));

  program
    .command('status')
    .description('show how far a run has come')
    .addArgument(runArgument('the one under way, or the latest'))
    .option('--follow', 'wait for it to end, then print its report (the default on a terminal)')
    .addOption(jsonOption())
    .addOption(storeOption())
    .action(lazily(() => import('../commands/status.ts')));

  program
    .command('cancel')
    .description("stop a run's spending, keeping what is paid for")
    .addArgument(runArgument('the one under way'))
    .addOption(storeOption())
    .action(lazily(() => import('../commands/cancel.ts')));

  program
    .command('drive', { hidden: true })
    .description('the process that --detach leaves behind')
    .argument('<run>')
    .addOption(storeOption())
    .action(lazily(() => import('../commands/drive.ts')));
}

function detachOption(): Option {
  return new Option('--detach', 'run in the background; `status` follows it');
}

function withRunOptions(command: Command): Command {
  return command
    .argument('<file>', 'a pipeline or a promptfoo config')
    .addOption(simulateOption())
    .option('--batch', 'use Message Batches: half the price, up to a day')
    .option('--smoke', "run the pipeline's smoke subset against its own bar")
    .option('--early-stop', 'stop paying for candidates that cannot reach the bar, or cannot be the cheapest')
    .option('--models <a,b>', "use these models in place of the file's", parseList)
    .option('--prompts <a,b>', "run only these of the file's prompts", parseList)
    .option('--judge <model>', "use this judge in place of the file's")
    .option('--repeats <n>', 'answer each case this many times', parseCount)
    .option('--limit <n>', 'run only the first n cases', parseCount)
    .option('--min-pass-rate <rate>', 'the bar, such as 0.9 or 90%', parseRate)
    .addOption(budgetOption())
    .addOption(concurrencyOption())
    .option('--no-cache', 'buy new replies even where stored ones match')
    .addOption(detachOption())
    .addOption(jsonOption())
    .addOption(storeOption());
}
