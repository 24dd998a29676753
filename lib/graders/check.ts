import type { JsonObject } from '../../schemas/json.ts';
import type { Grader } from '../../schemas/plan.ts';
import { typeNamed } from './catalog.ts';
import { at } from './grader-error.ts';
import type { GraderSetting } from './types.ts';
import { gradersWithin } from './within.ts';
import { readGrader } from './written.ts';

export { GraderError } from './grader-error.ts';

/** One case's graders, ready to run. Throws a `GraderError` for the first that could never work. */
export async function checkGraders(written: unknown[], setting: GraderSetting): Promise<Grader[]> {
  const graders: Grader[] = [];
  const taken = new Set<string>();
  for (const [index, raw] of written.entries()) {
    const grader = await at(index, () => checkGrader(raw, setting));
    let { name } = grader;
    for (let number = 2; taken.has(name); number += 1) name = `${grader.name}-${number}`;
    taken.add(name);
    graders.push({ ...grader, name });
  }
  return graders;
}

/** The models that these graders call. */
export function judgeModelsOf(graders: Grader[]): string[] {
  return [...new Set(judgesWithin(graders).map(({ options }) => String(options.model)))];
}

export function judgesWithin(graders: Grader[]): Grader[] {
  return gradersWithin(graders).filter(({ type }) => typeNamed(type)?.judged);
}

async function checkGrader(raw: unknown, setting: GraderSetting): Promise<Grader> {
  const { graderType, negated, written } = readGrader(raw);
  const { type, keys } = graderType;
  const { weight, field, transform } = written;
  if (written.threshold !== undefined && !('threshold' in keys)) {
    setting.warn(`${type} either passes or fails, so its threshold has no effect.`);
  }
  const checking = { ...setting, negated, checkMembers: (members: unknown[]) => checkGraders(members, setting) };
  const named = written.name ?? written.metric;
  return {
    type,
    name: named ? setting.render(named) : (field ?? written.type),
    negated,
    weight,
    ...(field && { field }),
    ...(transform && { transform: await at('transform', () => setting.hook(transform, 'transform')) }),
    options: (await graderType.prepare(written, checking)) as JsonObject,
  };
}
