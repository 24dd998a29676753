import type { Grade, Verdict } from '../../schemas/grade.ts';
import type { Grader } from '../../schemas/plan.ts';
import { Interruption, messageOf } from '../errors.ts';
import { asText } from '../json.ts';
import { typeNamed } from './catalog.ts';
import { combine, type Outcome } from './combine.ts';
import type { Mark } from './define.ts';
import { pickField } from './field.ts';
import { fullName, outcomeOf } from './outcome.ts';
import { applyTransform, type Transformed } from './transform.ts';
import type { GradingServices, Subject } from './types.ts';
import { gradersWithin } from './within.ts';

const EMPTY_BECAUSE = new Map([
  ['max_tokens', 'it was cut off at max_tokens'],
  ['model_context_window_exceeded', 'it was cut off at the end of the context window'],
  ['refusal', 'the model refused'],
]);

/** Runs a case's graders on one output. Rejects only with an `Interruption`. */
export async function gradeOutput(subject: Subject, services: GradingServices): Promise<Verdict> {
  const { graders, threshold = null } = subject.case;
  const defect = unwantedDefect(subject);
  // Graders such as `not-contains` would pass a reply that says nothing.
  const outcomes = defect
    ? graders.map((grader) => outcomeOf(grader, { status: 'malformed', reason: defect }, null))
    : await gradeAll(graders, subject, services, null);
  const { status, score, reason } = combine(outcomes, defect ? null : threshold);
  return {
    status: status === 'scored' ? 'ungraded' : status,
    score,
    reason: reason && (defect ?? reason),
    grades: rowsOf(outcomes),
  };
}

/** What makes a reply no answer at all, whatever its graders would say. */
function defectOf({ output, stopReason }: Subject): string | undefined {
  if (stopReason === 'schema_enforcement_failed') return 'The API reports that the reply does not match its schema';
  const cause = stopReason && EMPTY_BECAUSE.get(stopReason);
  return cause && asText(output).trim() === '' ? `The reply is empty: ${cause}` : undefined;
}

function unwantedDefect(subject: Subject): string | undefined {
  const { stopReason, case: item } = subject;
  const defect = defectOf(subject);
  if (!defect || !stopReason) return undefined;
  const isAwaited = gradersWithin(item.graders).some(
    ({ type, negated, weight, options }) =>
      !negated && weight > 0 && typeNamed(type)?.awaitsStop?.(options, stopReason),
  );
  return isAwaited ? undefined : defect;
}

function rowsOf(outcomes: Outcome[]): Grade[] {
  return outcomes.flatMap(({ grade, parts }) => [grade, ...parts]);
}

/** Lets every grader settle before an interruption passes, so that one batch gathers all of a result's judge calls. */
async function gradeAll(
  graders: Grader[],
  subject: Subject,
  services: GradingServices,
  parent: string | null,
): Promise<Outcome[]> {
  const settled = await Promise.allSettled(
    graders.map(async (grader) => {
      const mark = await markWith(grader, subject, services, fullName(grader, parent)).catch(asErrorMark);
      return outcomeOf(grader, mark, parent);
    }),
  );
  return settled.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}

function asErrorMark(error: unknown): Mark {
  if (error instanceof Interruption) throw error;
  return { status: 'error', reason: `The grader threw: ${messageOf(error)}` };
}

async function markWith(grader: Grader, subject: Subject, services: GradingServices, name: string): Promise<Mark> {
  const graderType = typeNamed(grader.type);
  if (!graderType) return { status: 'error', reason: `This version of evalpipe has no grader "${grader.type}"` };
  const narrowed = await narrow(grader, subject, services);
  if ('status' in narrowed) return { ...narrowed, status: narrowed.status === 'fail' ? 'malformed' : 'error' };

  const graded = { ...subject, output: narrowed.output, text: asText(narrowed.output).normalize() };
  const gradeMembers = async (members: Grader[], threshold: number | null): Promise<Mark> => {
    const outcomes = await gradeAll(members, graded, services, name);
    const { status, score, reason } = combine(outcomes, threshold);
    const passed = outcomes.filter(({ grade }) => grade.status === 'pass').length;
    const summary = reason ?? `${passed} of ${members.length} passed`;
    return { status, score: score ?? undefined, reason: summary, parts: rowsOf(outcomes) };
  };
  return graderType.grade(grader.options, graded, { ...services, name, gradeMembers });
}

async function narrow(
  { transform, field }: Grader,
  { output, context }: Subject,
  { hooks, askForHook: ask }: GradingServices,
): Promise<Transformed> {
  const transformed = transform ? await applyTransform(transform, output, context, { hooks, ask }) : { output };
  return field === undefined || 'status' in transformed ? transformed : pickField(field, transformed.output);
}
