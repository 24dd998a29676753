import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { builtFile } from '../../lib/package.ts';
import { pipelineOf, project, simulator, until } from '../support/cli.ts';

const FOLDER = join(import.meta.dirname, '../fixtures/histories');

Runtime.install({ logger: new DefaultLogger('WARN') });

// A worker that is upgraded in the middle of a run replays that run's history through the new code.
test.for(readdirSync(FOLDER))('the recorded history %s replays', async (name) => {
  const history = JSON.parse(readFileSync(join(FOLDER, name), 'utf8'));
  expect(history.events.length).toBeGreaterThan(20);
  await Worker.runReplayHistory({ workflowBundle: { codePath: builtFile('workflows.js') } }, history);
});

test.runIf(process.env.RECORD_HISTORIES).for([
  ['live', ''],
  ['batch', ' --batch'],
  ['budget', ' --budget 0.1'],
  ['cancelled', ' --batch'],
  ['early-stop', ' --early-stop --models claude-haiku-4-5,claude-opus-5'],
])('records the history %s', async ([name, flags]) => {
  const api = await simulator({ reply: () => 'ok', batchMs: name === 'cancelled' ? 60_000 : 1500 });
  const work = project({ 'p.yaml': pipelineOf(45, { select: { min_pass_rate: 0.9 } }) }, api.env);
  const { child, ended } = work.launch(`start p.yaml --json${flags}`);
  if (name === 'cancelled') await until(() => api.batches.all.length > 0).then(() => child.kill('SIGINT'));
  const { run_id } = JSON.parse((await ended).stdout);

  const { port } = JSON.parse(readFileSync(join(work.folder, '.evalpipe/engine/server.json'), 'utf8'));
  const connection = await Connection.connect({ address: `127.0.0.1:${port}` });
  const history = await new Client({ connection }).workflow.getHandle(run_id).fetchHistory();
  await connection.close();
  const anonymous = (key, value) => (key === 'identity' ? 'worker' : key === 'stackTrace' ? '' : value);
  writeFileSync(join(FOLDER, `${name}.json`), `${JSON.stringify(JSON.parse(historyToJSON(history)), anonymous)}\n`);
});
