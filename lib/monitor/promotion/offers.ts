import type { JsonObject } from '../../../schemas/json.ts';
import type { Run } from '../../../schemas/run.ts';
import { appendRecords } from '../../datasets/append.ts';
import { InputError } from '../../errors.ts';
import { asText, parseJson } from '../../json.ts';
import type { DraftCase } from '../../pipeline/draft.ts';
import { flatCase } from '../../pipeline/flat-case.ts';
import type { Store } from '../../store/store.ts';
import { readVerdicts, type SampleVerdict } from '../verdicts.ts';
import type { Destination, Survey } from './destination.ts';

/** A failed sample that the dataset lacks. */
export interface Offer {
  sample: SampleVerdict;
  key: string;
  /** Its row, without the answers. */
  row: JsonObject;
  /** The columns that a person must fill in. */
  asks: string[];
}

export interface Answered {
  offer: Offer;
  answers: JsonObject;
}

export interface Offers {
  offers: Offer[];
  /** The ids of failures that the dataset has already, or that repeat another. */
  duplicates: string[];
}

export async function findOffers(
  store: Store,
  run: Run,
  destination: Destination,
  warn: (message: string) => void,
): Promise<Offers> {
  const survey = await destination.survey();
  const found: Offers = { offers: [], duplicates: [] };
  for (const sample of await readVerdicts(store, run, { fails: run.cases, passes: 0 })) {
    try {
      const offer = await offerOf(sample, run, destination, survey);
      if (survey.keys.has(offer.key)) found.duplicates.push(sample.case_id);
      else found.offers.push(offer);
      survey.keys.add(offer.key);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(`A failure cannot become a case. ${error.message}`);
    }
  }
  return found;
}

/** Traffic gives only the inputs that the dataset has a place for: never an id, an answer, or a column that sets a case up. */
async function offerOf(sample: SampleVerdict, run: Run, destination: Destination, survey: Survey): Promise<Offer> {
  const { builder, groupBy, holdsOutputs, hasCodeGraders, isTabular } = destination;
  const isWanted = (name: string): boolean =>
    survey.columns.size === 0 || survey.columns.has(name) || builder.columns.includes(name);
  const inputs = Object.entries(sample.vars).filter(
    ([name]) => isWanted(name) && name !== 'id' && !name.startsWith('__') && !builder.isAnswer(name),
  );
  const row: JsonObject = {
    // As the file will give them back, or the case would not be known again.
    ...Object.fromEntries(inputs.map(([name, value]) => [name, isTabular ? asText(value ?? '') : value])),
    ...(holdsOutputs && { output: sample.output }),
    __origin: `${sample.origin}, in ${run.simulated ? 'simulated ' : ''}run ${run.id}`,
  };
  // A hook may read its answer from any column that the dataset always has.
  const needed = new Set([...builder.columns, ...(hasCodeGraders ? survey.fullColumns : [])]);
  const asks = [...needed].filter(
    (name) => !Object.hasOwn(row, name) && name !== 'id' && (builder.isAnswer(name) || !groupBy.includes(name)),
  );
  const key = await destination.keyOf(caseOf(row, sample.origin, destination));
  return { sample, key, row, asks: asks.length > 0 ? asks : ['__expected'] };
}

/** The case that the loader will make of a row. */
function caseOf(fields: JsonObject, origin: string, { holdsOutputs }: Destination): DraftCase {
  const item = flatCase({ fields, origin, folder: '', isTabular: false });
  const { output, ...vars } = item.vars;
  return holdsOutputs ? { ...item, vars, output } : item;
}

export function isAnswered(column: string, answers: JsonObject): boolean {
  const answer = answers[column];
  return answer !== undefined && asText(answer).trim() !== '' && !(answer === null && column === '__expected');
}

/** Adds all of them or none, each checked as the next run will check it. Returns how many the dataset did not have by now. */
export async function addCases(destination: Destination, answered: Answered[]): Promise<number> {
  const survey = await destination.survey();
  const rows: JsonObject[] = [];
  for (const { offer, answers } of answered) {
    const { origin } = offer.sample;
    const missing = offer.asks.filter((column) => !isAnswered(column, answers));
    if (missing.length > 0)
      throw new InputError(`${origin}: no answer for ${missing.join(', ')}. Give all of its answers, or none.`);
    if (survey.keys.has(offer.key)) continue;
    survey.keys.add(offer.key);

    const typed = offer.asks.map((column) => {
      // An answer of null would be left an empty cell, which is another answer.
      const answer = destination.isTabular ? asText(answers[column]) : answers[column];
      const parsed = typeof answer === 'string' && survey.typedColumns.has(column) ? parseJson(answer) : undefined;
      return [column, parsed === undefined ? answer : parsed];
    });
    const id = `traffic-${offer.key.slice(0, 10)}`;
    const { __origin, ...inputs } = offer.row;
    const row = { ...(survey.columns.has('id') && { id }), ...inputs, ...Object.fromEntries(typed), __origin };
    await destination.builder.build({ ...caseOf(row, origin, destination), id });
    rows.push(row);
  }
  await appendRecords(destination.file, rows);
  return rows.length;
}
