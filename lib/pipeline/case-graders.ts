import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../../schemas/json.ts';
import type { Grader, Hook, Plan } from '../../schemas/plan.ts';
import { readText } from '../datasets/text.ts';
import { InputError } from '../errors.ts';
import { FILE, isFileReference, withoutScheme } from '../file-reference.ts';
import { checkGraders, GraderError } from '../graders/check.ts';
import type { GraderSetting } from '../graders/types.ts';
import { readGrader } from '../graders/written.ts';
import { isObject } from '../json.ts';
import { fillKnownTags } from '../prompts/references.ts';
import { mapStrings, stringsIn } from '../prompts/strings.ts';
import { isTemplate, render } from '../prompts/template.ts';
import type { DraftCase, DraftGrader, Loading } from './draft.ts';
import { loadHook, pathOf } from './files.ts';
import { errorAt, type Written } from './place.ts';
import { withoutSecrets } from './secrets.ts';

export const NO_TEMPLATE_IN_CODE =
  'Inline code cannot hold a template here, since that would paste text from production into it. Read the variable from context.vars.';

const JUDGE_TYPES = /^(not-)?(llm-rubric|factuality|model-graded-.*)$/;

/** Checks what can be checked of graders with no case at hand: their types and their keys. */
export function checkShapes(graders: Written[]): void {
  for (const { value, place } of graders) {
    try {
      readGrader(value);
    } catch (error) {
      throw error instanceof GraderError ? errorAt(place(...error.path), error.message) : error;
    }
  }
}

/** Checks each case's graders, doing the work once for all the cases that it comes out the same for. */
export class CaseGraders {
  private readonly files = new LRUCache<string, Promise<string>>({ max: 100, memoMethod: (path) => readText(path) });
  /** By the graders as written: their checked form, or null where it depends on a case's variables. */
  private readonly checked = new LRUCache<string, Promise<Grader[] | null>>({ max: 1000 });
  private readonly shared: DraftGrader[];
  private readonly plan: Plan;
  private readonly loading: Loading;

  constructor(shared: Written[], plan: Plan, loading: Loading) {
    this.shared = shared;
    this.plan = plan;
    this.loading = loading;
  }

  async of(item: DraftCase, vars: JsonObject, promptVariables: string[]): Promise<Grader[]> {
    const own = item.graders.map((grader) => ({ ...grader, value: this.anchored(grader.value, item) }));
    const { judgeOptions, isTrusted, skipsSharedGraders } = item;
    const written = skipsSharedGraders ? own : [...this.shared, ...own];
    const traits = [judgeOptions, isTrusted, skipsSharedGraders, Object.keys(vars), promptVariables];
    const key = JSON.stringify([own.map(({ value }) => value), traits]);
    const known = this.checked.get(key);
    const reused = known && (await known);
    if (reused) return reused;

    let dependsOnVars = false;
    const setting = this.settingFor(item, written, vars, promptVariables, () => {
      dependsOnVars = true;
    });
    const checking = this.check(written, item, setting);
    if (!known)
      this.checked.set(
        key,
        checking.then((graders) => (dependsOnVars ? null : graders)).catch(() => null),
      );
    return checking;
  }

  /** A case's graders are checked along with the pipeline's, so their references are made to hold from any folder. */
  private anchored(grader: unknown, { folders }: DraftCase): unknown {
    if (folders.every((folder) => folder === this.loading.folder)) return grader;
    return mapStrings(grader, (text) => (isFileReference(text) ? FILE + pathOf(text, ...folders) : text));
  }

  private async check(written: DraftGrader[], item: DraftCase, setting: GraderSetting): Promise<Grader[]> {
    try {
      return await checkGraders(
        written.map(({ value }) => this.completed(value, item)),
        setting,
      );
    } catch (error) {
      if (!(error instanceof GraderError)) throw error;
      const [index, ...path] = error.path;
      const grader = written[Number(index)];
      const isShared = grader !== undefined && this.shared.includes(grader);
      const involvesCase = isShared && stringsIn(grader.value).some(isTemplate);
      const place = grader?.place(...path) ?? item.origin;
      throw errorAt(involvesCase ? `${place}, for the case at ${item.origin}` : place, error.message);
    }
  }

  private completed(grader: unknown, item: DraftCase): unknown {
    if (!isObject(grader)) return grader;
    const inherited = JUDGE_TYPES.test(String(grader.type)) && item.judgeOptions;
    if (!inherited && !grader.config && !grader.assert) return grader;
    return {
      ...inherited,
      ...grader,
      ...(isObject(grader.config) && { config: withoutSecrets(grader.config, this.loading.warn) }),
      ...(Array.isArray(grader.assert) && { assert: grader.assert.map((inner) => this.completed(inner, item)) }),
    };
  }

  private settingFor(
    item: DraftCase,
    written: DraftGrader[],
    vars: JsonObject,
    promptVariables: string[],
    onTemplate: () => void,
  ): GraderSetting {
    const { loading } = this;
    const judge = item.judgeOptions?.provider;
    const stringsOf = (graders: DraftGrader[]): string[] => graders.flatMap(({ value }) => stringsIn(value));
    const fill = (template: string): string => {
      if (!isTemplate(template)) return template;
      onTemplate();
      const isCell = stringsOf(written.filter((grader) => grader.isCell)).includes(template);
      return isCell ? fillKnownTags(template, vars) : render(template, vars);
    };
    const asWritten = (reference: string): string => {
      if (item.isTrusted || stringsOf(written).some((text) => withoutScheme(text) === withoutScheme(reference)))
        return reference;
      throw new InputError('Text from production cannot choose a file. Name the file in full.');
    };
    return {
      render: fill,
      readFile: (reference) => this.files.memo(pathOf(asWritten(reference), loading.folder)),
      async hook(code, role, language): Promise<Hook> {
        if (isFileReference(code)) return loadHook(loading, asWritten(code), role, language);
        if (role === 'transform' || !/\{[{%]/.test(code)) return loadHook(loading, code, role, language);
        if (!item.isTrusted) throw new InputError(NO_TEMPLATE_IN_CODE);
        return loadHook(loading, fill(code), role, language);
      },
      variables: Object.keys(vars),
      promptVariables,
      forcedJudge: loading.overrides.judge,
      defaultJudge: stringsIn(isObject(judge) ? judge.id : judge)[0],
      candidateModels: this.plan.models.filter((model) => model.kind === 'claude'),
      prices: this.plan.prices,
      batch: loading.overrides.batch ?? false,
      warn: loading.warn,
    };
  }
}
