import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { createProgram } from '../../cli/program.ts';
import { GRADER_TYPES } from '../../lib/graders/catalog.ts';
import { commands, tokens } from './pages.ts';

const spans = tokens.filter(({ type }) => type === 'codespan');
const links = tokens.filter(({ type, href }) => ['link', 'image'].includes(type) && !/^https?:/.test(href));
const program = createProgram();
const visible = program
  .createHelp()
  .visibleCommands(program)
  .filter((command) => command.name() !== 'help');
const flagsOf = (command) => ['--help', ...command.options.map(({ long }) => long)];
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];
const where = ({ page, raw }) => `${page}: ${raw}`;

test('every link leads to a file, and to a heading if it names one', () => {
  const anchorOf = (text) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const headings = tokens.filter(({ type }) => type === 'heading').map(({ page, text }) => `${page}#${anchorOf(text)}`);
  const broken = links.filter(({ page, href }) => {
    const [path, anchor] = href.split('#');
    const file = path ? join(dirname(page), path) : page;
    return anchor ? !headings.includes(`${file}#${anchor}`) : !existsSync(file);
  });
  expect(broken.map(where)).toEqual([]);
});

test('the README links to every page', () => {
  const linked = links.filter(({ page }) => page === 'README.md').map(({ href }) => href);
  expect(linked).toEqual(expect.arrayContaining(globSync('docs/*.md')));
});

test('every flag exists, on its command where one is named', () => {
  const OF_OTHER_TOOLS = ['--install-links'];
  const mentions = [...spans, ...commands.map(({ page, args }) => ({ page, text: args.join(' ') }))];
  const unknown = mentions.flatMap(({ page, text }) => {
    const [first] = text.replace(/^evalpipe /, '').split(' ');
    const named = visible.filter((command) => command.name() === first);
    if (named.length === 0 && !first.startsWith('--')) return [];
    const known = [...(named.length > 0 ? named : visible).flatMap(flagsOf), ...OF_OTHER_TOOLS];
    return flagsIn(text).flatMap((flag) => (known.includes(flag) ? [] : `${page}: ${text}`));
  });
  expect(unknown).toEqual([]);
});

test('every command, flag and grader is in the manual', () => {
  const code = tokens.filter(({ type }) => type.startsWith('code')).map(({ text }) => text);
  const words = new Set(code.flatMap((text) => text.split(/[^\w-]+/)));
  const names = [...visible.flatMap((command) => [command.name(), ...flagsOf(command)]), ...GRADER_TYPES.keys()];
  expect(names.filter((name) => !words.has(name))).toEqual([]);
});

test('every source path and EVALPIPE_ setting that is named exists', () => {
  const paths = spans.flatMap(({ text }) =>
    text
      .split(' ')
      .filter((word) =>
        /^(lib|cli|engine|workflows|activities|schemas|viewer|tests|bench|scripts|pipelines)\//.test(word),
      ),
  );
  expect(paths.filter((path) => !existsSync(path) && globSync(`${path}*`).length === 0)).toEqual([]);

  const source = globSync(['{lib,cli,engine,activities}/**/*.ts', 'worker.ts']).map((path) =>
    readFileSync(path, 'utf8'),
  );
  const settings = spans.flatMap(({ text }) => text.match(/EVALPIPE_\w+/g) ?? []);
  expect(settings.filter((name) => !source.some((text) => text.includes(name)))).toEqual([]);
});
