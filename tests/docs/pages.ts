import { readdirSync, readFileSync } from 'node:fs';
import { marked } from 'marked';

const paths = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  'pipelines/README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

/** Every piece of Markdown in the manual, with its `page`. */
export const tokens = paths.flatMap((page) => {
  const found = [];
  void marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => void found.push({ ...token, page }));
  return found;
});

export const blocks = (...languages) => tokens.filter(({ type, lang }) => type === 'code' && languages.includes(lang));

/** The `evalpipe` commands of the fenced blocks. In a `console` block, `shown` is the output under each. */
export const commands = blocks('sh', 'console').flatMap(({ page, lang, text }) => {
  const lines =
    lang === 'console'
      ? text.matchAll(/^\$ evalpipe (.*)\n((?:(?!\$ ).*\n?)*)/gm)
      : text.matchAll(/^(?:npx |\w+=\S+ )?evalpipe ((?:"[^"]*"|[^#\n])*)/gm);
  return [...lines].map(([, line, shown = '']) => ({
    page,
    args: line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, '')),
    shown,
  }));
});
