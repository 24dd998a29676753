import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';

const withoutIds = (text) => text.replace(/\d{8}-\d{6}-\w{6}/g, 'RUN');

test('each command in the guide prints what the guide shows', async () => {
  const { folder, run } = project();
  cpSync('pipelines', join(folder, 'pipelines'), { recursive: true });
  const steps = [...readFileSync('docs/deciding.md', 'utf8').matchAll(/^```console\n\$ evalpipe (.*?)\n(.*?)^```/gms)];
  expect(steps).toHaveLength(4);

  for (const [, command, shown] of steps) {
    const { code, stdout, stderr } = await run(command);
    const advice = stderr.match(/^.*See why.*\n/m)?.[0] ?? '';
    expect(code).toBe(0);
    for (const passage of withoutIds(shown).split('[...]\n')) expect(withoutIds(stdout + advice)).toContain(passage);
  }
});
