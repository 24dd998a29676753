import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pipelineOf, project } from '../support/cli.ts';

const RUBBISH = 'not a database '.repeat(500);

function damaged() {
  const work = project({ 'p.yaml': pipelineOf(1), '.evalpipe/temporal.db': RUBBISH });
  const store = join(work.folder, '.evalpipe');
  const kept = () =>
    readdirSync(store).filter(
      (name) => /^temporal\.db(\.damaged-\d+)?$/.test(name) && readFileSync(join(store, name), 'utf8') === RUBBISH,
    );
  return { ...work, kept };
}

test('a damaged Temporal database is moved aside, with a word about schedules, and the run goes on', async () => {
  const { run, kept } = damaged();
  const { code, stderr } = await run('start p.yaml --simulate');
  expect(code).toBe(0);
  expect(kept()).toEqual([expect.stringContaining('damaged')]);
  expect(stderr).toContain(kept()[0]);
  expect(stderr).toContain('evalpipe schedule');
});

test('a server that cannot start at all leaves the database where it was', async () => {
  const { run, write, folder, kept } = damaged();
  write({ temporal: '#!/bin/sh\nexit 1\n' });
  chmodSync(join(folder, 'temporal'), 0o755);
  const { code, stderr } = await run('start p.yaml --simulate', { EVALPIPE_TEMPORAL_BINARY: join(folder, 'temporal') });
  expect([code, stderr]).toEqual([2, expect.stringContaining('did not start')]);
  expect(kept()).toEqual(['temporal.db']);
});
