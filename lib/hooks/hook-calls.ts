import type { Answer, Ask, CallFailure, Question } from '../claude/ask.ts';
import { contentHash } from '../hash.ts';
import type { TimeLimit } from './time-limit.ts';

const refusal = (message: string): { failure: CallFailure } => ({
  failure: { status: 400, type: 'invalid_request_error', message },
});

const NOTHING_TO_BILL = refusal(
  'Only graders, transforms and applications may call Claude, and only from inside their function. ' +
    'Imports, prompts, variables and case generators run while the pipeline is checked, when nothing is paid for.',
);

/** The API calls of one job. */
export class HookCalls {
  /** Set while the latest call to end is one that failed. */
  failure: CallFailure | undefined;
  private interruption: unknown;
  private readonly occurrences = new Map<string, number>();
  private readonly answers: Promise<Answer>[] = [];

  constructor(
    private readonly ask: Ask | undefined,
    private readonly limit: TimeLimit,
  ) {}

  /** `isResent`: the hook's SDK gave up waiting and sent the request again, so it wants no second reply. */
  answer(question: Question, isResent: boolean): Promise<Answer> {
    const key = contentHash(question);
    const last = this.occurrences.get(key);
    const occurrence = last === undefined ? 0 : last + (isResent ? 0 : 1);
    this.occurrences.set(key, occurrence);
    const answer = this.send({ ...question, occurrence });
    this.answers.push(answer);
    return answer;
  }

  /** Waits for calls that the hook left behind, so that they are billed to its result. Throws what interrupted one. */
  async finish(): Promise<void> {
    await Promise.all(this.answers);
    if (this.interruption) throw this.interruption;
  }

  private async send(question: Question): Promise<Answer> {
    const { ask } = this;
    try {
      if (this.interruption) throw this.interruption;
      const answer = ask ? await this.limit.excluding(() => ask(question)) : NOTHING_TO_BILL;
      this.failure = 'failure' in answer ? answer.failure : undefined;
      return answer;
    } catch (error) {
      this.interruption = error;
      return refusal('The run is stopping.');
    }
  }
}
