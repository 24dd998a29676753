import { slugOf } from '../monitor/nights.ts';

export interface WorkflowSetting {
  name: string;
  /** The pipeline file, from the repository's root. */
  pipeline: string;
  /** Path filters that cover its prompts, models and cases. */
  watched: string[];
  /** Null for a pipeline with no `monitor` section. `webhook` is the variable that holds the alerts' URL, if one does. */
  monitor: { webhook: string | undefined } | null;
}

/** An Actions expression. */
const value = (expression: string): string => `\${{ ${expression} }}`;

const KEY = `ANTHROPIC_API_KEY: ${value('secrets.ANTHROPIC_API_KEY')}`;
const THIS_ATTEMPT = `${value('github.run_id')}-${value('github.run_attempt')}`;

const SET_UP = `      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci # evalpipe is one of the repository's devDependencies`;

/** The name under which branch protection knows the smoke job. */
export function checkNameOf(name: string): string {
  return `evalpipe-smoke-${slugOf(name)}`;
}

/** By path, from the repository's root. */
export function workflowFiles(setting: WorkflowSetting): Record<string, string> {
  const files = Object.entries({ smoke, full, ...(setting.monitor && { nightly }) }).map(([job, write]) => [
    `.github/workflows/evalpipe-${job}-${slugOf(setting.name)}.yml`,
    write(setting),
  ]);
  return Object.fromEntries(files);
}

/** The path goes through the environment, so that no character in it means anything to the shell. */
function opening(job: string, { name, pipeline }: WorkflowSetting, triggers: string): string {
  return `name: evalpipe ${job} (${slugOf(name)})

on:
${triggers}

permissions:
  contents: read

env:
  PIPELINE: ${JSON.stringify(pipeline)}
`;
}

/** A cache cannot be rewritten, so each job saves its own, even after a failure, and the next restores the newest. */
function keeping(folder: string, key: string, steps: string): string {
  const cache = `        with:
          path: ${folder}
          key: ${key}--${THIS_ATTEMPT}`;
  return `      - uses: actions/cache/restore@v4
${cache}
          restore-keys: ${key}--
${steps}
      - uses: actions/cache/save@v4
        if: always()
${cache}`;
}

function smoke(setting: WorkflowSetting): string {
  const triggers = `  # No \`paths\` here: a required check that is filtered out never reports, and blocks the merge.
  pull_request:
  merge_group:`;
  const check = checkNameOf(setting.name);
  return `${opening('smoke', setting, triggers)}
concurrency:
  group: ${check}-${value('github.ref')}
  cancel-in-progress: true

jobs:
  smoke:
    name: ${check} # require this check in branch protection
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
${SET_UP}
      - run: npx --no -- evalpipe start "$PIPELINE" --smoke --comment --budget 1
        env:
          ${KEY}
          GITHUB_TOKEN: ${value('github.token')}
`;
}

function full(setting: WorkflowSetting): string {
  const group = `evalpipe-full-${slugOf(setting.name)}`;
  const triggers = `  push:
    paths:
${setting.watched.map((path) => `      - ${JSON.stringify(path)}`).join('\n')}
  workflow_dispatch:`;
  const steps = `      - run: npx --no -- evalpipe start "$PIPELINE" --batch --comment --budget 20
        timeout-minutes: 340 # leaves time to save the store before the job's six hours are up
        env:
          ${KEY}
      - run: npx --no -- evalpipe prune --older-than 14d
        if: always()`;
  return `${opening('full', setting, triggers)}
concurrency: ${group}-${value('github.ref')}

jobs:
  full:
    if: github.event_name == 'workflow_dispatch' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    steps:
${SET_UP}
      # With the last run's replies, only what changed is paid for.
${keeping('|\n            .evalpipe/runs\n            .evalpipe/replies', group, steps)}
`;
}

function nightly(setting: WorkflowSetting): string {
  const group = `evalpipe-nightly-${slugOf(setting.name)}`;
  const webhook = setting.monitor?.webhook;
  const triggers = `  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      date:
        description: "The day of the traffic, as YYYY-MM-DD (default: yesterday)"
      accept:
        description: Grade nothing, and make the latest alerts the new baseline
        type: boolean`;
  const steps = `      # Add a step here that fetches the day's traffic to the path under \`monitor.traffic\`.
      - run: npx --no -- evalpipe monitor "$PIPELINE" --batch --budget 5 \${DATE:+--date "$DATE"} \${ACCEPT:+--accept}
        timeout-minutes: 340
        env:
          ${KEY}${webhook ? `\n          ${webhook}: ${value(`secrets.${webhook}`)}` : ''}
          DATE: ${value('inputs.date')}
          ACCEPT: ${value("inputs.accept && 'yes' || ''")}`;
  return `${opening('nightly', setting, triggers)}
concurrency: ${group}

jobs:
  nightly:
    runs-on: ubuntu-latest
    steps:
${SET_UP}
      # Only the nights' counts are cached: a pull request's job can read a cache, and a run holds traffic.
${keeping('.evalpipe/nights', group, steps)}
      - name: Keep the run for \`evalpipe promote\`
        if: always() && github.event.repository.private
        uses: actions/upload-artifact@v4
        with:
          name: runs-${value('github.run_attempt')}
          path: .evalpipe/runs
          include-hidden-files: true
          if-no-files-found: ignore
          retention-days: 14
`;
}
