import { afterAll, describe, expect, test } from 'vitest';
import { pipelineOf, questionIn, simulator, until } from '../support/cli.ts';
import { startS3, startTemporal, WEED } from './servers.ts';
import { teamOn } from './team.ts';

const [temporal, bucket] = await Promise.all([startTemporal(), WEED && startS3()]);
afterAll(() => Promise.all([temporal.stop(), bucket?.stop()]));

const CASES = 480;
const CONCURRENCY = 4;
const BUDGET_USD = 0.19;
const total = (bills) => bills.reduce((sum, { costUsd }) => sum + costUsd, 0);

for (const [kind, s3] of Object.entries({ folder: undefined, bucket })) {
  describe.skipIf(s3 === null)(`workers that share a ${kind}`, () => {
    test('give every result once and hold the budget, though one is killed and one is paused', {
      timeout: 240_000,
    }, async () => {
      // No two replies are alike, so a result made from two attempts would show.
      let serial = 0;
      const api = await simulator({
        latencyMs: 100,
        reply: (_, text) => ({
          reply: `${serial++ % 2 ? 'ok' : 'no'} q${questionIn(text)} #${serial}`,
          usage: { input_tokens: 10, output_tokens: 100 },
        }),
      });
      const team = teamOn(temporal, { s3, api });
      const grade = [{ type: 'contains', value: 'ok' }];
      const laptop = team.machine({ 'p.yaml': pipelineOf(CASES, { generate: { max_tokens: 100 }, grade }) });
      const flags = `--concurrency ${CONCURRENCY}`;
      const [killed, paused] = await Promise.all([team.worker(flags), team.worker(flags)]);

      const started = laptop.launch(`start p.yaml --budget ${BUDGET_USD} --json`);
      await until(() => [killed, paused].every((worker) => worker.finished('generate').length > 0), 'both to work');
      await until(() => api.messages.counts.inFlight > CONCURRENCY, 'both to have calls in flight');
      killed.child.kill('SIGKILL');
      paused.child.kill('SIGSTOP');

      const heir = await team.worker(flags);
      const inherited = () => heir.events().filter(({ stage, attempt }) => stage === 'generate' && attempt > 1);
      await until(() => inherited().length >= 2, 'the heir to take shards over');
      paused.child.kill('SIGCONT');
      await until(() => paused.events().some(({ message }) => message === 'Stage failed'), 'the sleeper to give up');

      const stopped = await started.ended;
      expect(stopped.code, stopped.stderr).toBe(3);
      expect(JSON.parse(stopped.stdout).stop.cause).toBe('budget');
      expect(total(api.bills)).toBeLessThanOrEqual(BUDGET_USD);
      expect(total(api.bills)).toBeGreaterThan(0.9 * BUDGET_USD);

      const { code, data } = await laptop.json('resume --budget 1');
      expect([code, data.status]).toEqual([0, 'complete']);
      const results = await team.machine().query('SELECT case_id, output, status FROM results ORDER BY case_id');
      expect(results.map((row) => row.case_id)).toEqual(Array.from({ length: CASES }, (_, at) => `c${at}`).sort());
      for (const { case_id, output, status } of results) {
        expect(output).toMatch(new RegExp(`^${status === 'pass' ? 'ok' : 'no'} q${case_id.slice(1)} #`));
      }
      expect(await laptop.query('SELECT count(*) AS n FROM grades')).toEqual([{ n: CASES }]);
      // Only the calls that were in flight are bought twice, and the bill owns up to them.
      expect(api.bills.length).toBeLessThanOrEqual(CASES + 2 * CONCURRENCY);
      expect(data.spent_usd).toBeLessThanOrEqual(total(api.bills) + 1e-9);
      expect(data.spent_usd + data.possibly_billed_usd).toBeGreaterThanOrEqual(total(api.bills) - 1e-9);
    });
  });
}
