import type { FailureExample, FailureGroup, Technique } from '../../schemas/failures.ts';
import { asText } from '../json.ts';

const ADVICE: Record<Technique['name'], string> = {
  'allow-unknown': `Allow "I don't know": say what to return when the input does not hold the answer.`,
  'quote-first': 'Quote before answering: have the model copy out the sentence that settles it, then answer from that.',
  'tie-to-document': 'Tie claims to the document: ask where it supports each one, and for the rest to be left out.',
  'checking-pass':
    'Add a checking pass: have the model test its draft against the input and each rule, then correct it.',
  'no-outside-knowledge': 'Forbid outside knowledge: tell the model to use nothing but the text that it is given.',
  'state-the-format': 'State the format or limit exactly, with an example. For JSON, set output_schema.',
  'state-the-standard': 'Tell the model what the judge asks for there, and show it a good example.',
  'more-room': 'Raise max_tokens, or ask for a shorter reply.',
  'give-context': 'Say in the prompt who is asking and what the answer is for.',
  'lighter-call': 'Ask for a shorter reply, or lower the effort.',
};

const NO_ANSWER = /^\W*(null|none|unknown|n\/a|not (stated|found|given|known)|i do(n['’]t| not) know)?\W*$/i;
const FORMAT_GRADER = /^(is-(?!refusal)|contains-(json|sql|xml)|word-count|starts-with|regex)/;
const MALFORMED = /^The output (is not JSON|has no field)/;
const FROM_OUTSIDE = /outside|external|(general|prior|background) knowledge|not (mentioned |found |stated )?in the/i;
const UNSUPPORTED =
  /unsupported|not (supported|borne out)|invent|fabricat|hallucinat|made.up|contradict|inaccura|unfaithful/i;
const ABOUT_FACTS = /accura|faithful|fact|ground|correct/i;

export interface Evidence extends Pick<FailureGroup, 'cause'> {
  /** Of the grader. */
  type: string | null;
  judged: boolean;
  /** The criterion that its judge marks lowest. */
  weakest: string | null;
  examples: FailureExample[];
}

/** A rule of thumb: the first pattern that most of the examples fit. */
export function techniqueFor({ cause, type, judged, weakest, examples }: Evidence): Technique {
  const mostly = (fits: (example: FailureExample) => boolean): boolean =>
    examples.filter(fits).length * 2 > examples.length;
  const use = (name: Technique['name'], because: string): Technique => ({ name, because, advice: ADVICE[name] });

  if (cause === 'cut_off') return use('more-room', 'The replies were cut off.');
  if (cause === 'refused') return use('give-context', 'The model refused.');
  if (type === 'cost' || type === 'latency') return use('lighter-call', `The calls are over the ${type} limit.`);
  if (FORMAT_GRADER.test(type ?? '') || mostly(({ reason }) => MALFORMED.test(reason)))
    return use('state-the-format', 'The replies have the wrong form.');
  if (type === 'is-refusal' || mostly(({ expected }) => expected !== null && NO_ANSWER.test(expected)))
    return use('allow-unknown', 'The model answers where no answer is expected.');
  if (judged && mostly(({ reason }) => FROM_OUTSIDE.test(reason)))
    return use('no-outside-knowledge', 'The judge finds things that the input does not say.');
  if (judged && mostly(({ reason }) => UNSUPPORTED.test(reason)))
    return use('tie-to-document', 'The judge finds claims that the input does not support.');
  if (weakest !== null)
    return use(
      ABOUT_FACTS.test(weakest) ? 'tie-to-document' : 'state-the-standard',
      `The judge marks ${weakest} lowest.`,
    );
  if (!judged && mostly(hasAnswerInInput))
    return use('quote-first', 'The expected answer is in the input, and the model misses it.');
  return use('checking-pass', 'The mistakes fit no narrower pattern.');
}

/** A variable that is no more than the answer is the answer key, not the input. */
function hasAnswerInInput({ input, expected }: FailureExample): boolean {
  const answer = expected?.toLowerCase() ?? '';
  const texts = Object.values(input).map((value) => asText(value).toLowerCase());
  return answer.length > 1 && texts.some((text) => text.length > answer.length * 2 && text.includes(answer));
}
