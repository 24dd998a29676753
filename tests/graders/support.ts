import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { afterAll, onTestFinished } from 'vitest';
import type { Ask, Question } from '../../lib/claude/ask.ts';
import { diagnose } from '../../lib/claude/failures.ts';
import { checkGraders } from '../../lib/graders/check.ts';
import { gradeOutput } from '../../lib/graders/grade.ts';
import type { GraderSetting, Subject } from '../../lib/graders/types.ts';
import { HookPool } from '../../lib/hooks/pool.ts';
import { parseHookReference } from '../../lib/hooks/reference.ts';
import { render } from '../../lib/prompts/template.ts';
import type { Bill, SimulatorOptions } from '../../lib/simulator/options.ts';
import { startSimulator } from '../../lib/simulator/server.ts';
import type { Verdict } from '../../schemas/grade.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Case } from '../../schemas/plan.ts';

export interface Scene extends Partial<Pick<Subject, 'stopReason' | 'costUsd' | 'latencyMs'>> {
  vars?: JsonObject;
  threshold?: number;
  attachments?: Case['attachments'];
  /** Where `file://` values are. */
  folder?: string;
  setting?: Partial<GraderSetting>;
  ask?: Ask;
}

const hooks = new HookPool({ folder: import.meta.dirname });
afterAll(() => hooks.close());

const noCalls: Ask = () => Promise.reject(new Error('This test expects no call.'));

export function table<Row>(name: string): Row[] {
  const lines = readFileSync(join(import.meta.dirname, '../fixtures', name), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

export function settingFor({ vars = {}, folder = '', setting }: Scene = {}): GraderSetting {
  return {
    render: (template) => render(template, vars),
    readFile: (reference) => readFile(join(folder, reference.replace('file://', '')), 'utf8'),
    async hook(written, role, language) {
      const hook = parseHookReference(render(written, vars), role, language);
      await hooks.check(hook, role);
      return hook;
    },
    variables: Object.keys(vars),
    promptVariables: Object.keys(vars),
    forcedJudge: undefined,
    defaultJudge: undefined,
    candidateModels: [{ id: 'claude-haiku-5-5' }],
    prices: {},
    batch: false,
    warn: () => {},
    ...setting,
  };
}

/** Checks graders and runs them, through JSON as a run's plan goes. */
export async function grade(output: Json, written: unknown, scene: Scene = {}): Promise<Verdict> {
  const { vars = {}, threshold, attachments, ask = noCalls } = scene;
  const { stopReason = 'end_turn', costUsd = 0.001, latencyMs = 500 } = scene;
  const graders = JSON.parse(JSON.stringify(await checkGraders([written].flat(), settingFor(scene))));
  const item = { id: 'a', origin: 'test', vars, kinds: {}, prompts: {}, graders, threshold, attachments };
  const test = { vars, description: null, metadata: {} };
  const context = { vars, prompt: '', test, provider: { id: 'model', label: 'model' }, config: {} };
  const subject = { case: item, output, context, stopReason, costUsd, latencyMs };
  return gradeOutput(subject, { hooks, askJudge: ask, askForHook: ask });
}

export interface SimulatedJudge {
  ask: Ask;
  bills: Bill[];
  /** What the judge's questions made of each reply. */
  replies: { usable?: boolean; worthKeeping?: boolean }[];
}

/** The real SDK against the simulator, until the test ends. */
export async function simulatedJudge(options: SimulatorOptions = {}): Promise<SimulatedJudge> {
  const bills: Bill[] = [];
  const replies: SimulatedJudge['replies'] = [];
  const simulator = await startSimulator({ ...options, onBilled: (bill) => bills.push(bill) });
  onTestFinished(() => simulator.close());
  const client = new Anthropic({ apiKey: 'dummy', baseURL: simulator.url, maxRetries: 0 });
  const ask: Ask = ({ request, isUsable, isWorthKeeping }: Question) =>
    client.messages.create(request).then(
      (message) => {
        replies.push({ usable: isUsable?.(message), worthKeeping: isWorthKeeping?.(message) });
        return { message };
      },
      (error) => ({ failure: diagnose(error).failure }),
    );
  return { ask, bills, replies };
}

export function verdict(fields: JsonObject): string {
  return JSON.stringify({ explanation: 'Because.', cannot_tell: false, ...fields });
}
