import type { Parser } from 'node-sql-parser';
import { z } from 'zod';
import type { Json } from '../../../schemas/json.ts';
import { messageOf } from '../../errors.ts';
import { asList } from '../../json.ts';
import { quote, shorten, suggest } from '../../text.ts';
import { defineGrader, passIf } from '../define.ts';
import { GraderError } from '../grader-error.ts';
import type { GraderSetting } from '../types.ts';
import { readData } from '../values.ts';

const DIALECTS = [
  ...['MySQL', 'PostgreSQL', 'SQLite', 'TransactSQL', 'BigQuery', 'Snowflake', 'Redshift', 'Athena', 'Trino'],
  ...['MariaDB', 'DB2', 'Hive', 'FlinkSQL', 'Noql'],
];
const DEFAULT_DIALECTS = DIALECTS.slice(0, 3);

const FENCED = /```[^\n`]*\n([\s\S]*?)```|`([^`\n]+)`/g;
// In capitals only, since "select one option" is also valid SQL.
const IN_PROSE = /\b(?:SELECT|INSERT|UPDATE|DELETE|WITH|CREATE|ALTER|DROP)\s[\s\S]*?(?=;|\n\s*\n|\.\s|\.?$)/g;

type Options = { dialects: string[]; table: string[]; column: string[] };

const rulesSchema = z.strictObject({
  databaseType: z.string().optional(),
  allowedTables: z.array(z.string()).default([]),
  allowedColumns: z.array(z.string()).default([]),
});

const keys = {
  value: z
    .union([z.string(), rulesSchema], { error: 'may hold databaseType, allowedTables and allowedColumns' })
    .optional(),
  databaseType: z
    .string()
    .optional()
    .describe(`One of ${DIALECTS.join(', ')}.`),
};

async function prepare(written: { value?: Json; databaseType?: string }, setting: GraderSetting): Promise<Options> {
  const { data: rules } = rulesSchema.safeParse((await readData(written.value, setting)) ?? {});
  if (!rules) throw new GraderError('The value may hold databaseType, allowedTables and allowedColumns.', ['value']);
  const name = written.databaseType ?? rules.databaseType;
  const dialects = name ? DIALECTS.filter((known) => known.toLowerCase() === name.toLowerCase()) : DEFAULT_DIALECTS;
  if (name && dialects.length === 0) {
    const path = written.databaseType ? ['databaseType'] : ['value', 'databaseType'];
    throw new GraderError(`Unknown databaseType ${quote(name)}. ${suggest(name, DIALECTS)}`, path);
  }
  return { dialects, table: rules.allowedTables.map(asPattern), column: rules.allowedColumns.map(asPattern) };
}

/** The parser matches `statement::database::table` and `statement::table::column`, so a bare name would allow nothing. */
function asPattern(allowed: string): string {
  return allowed.includes('::') ? allowed : `.*::.*::(${allowed})`;
}

async function loadParser(): Promise<Parser> {
  const { default: library } = await import('node-sql-parser');
  return new library.Parser();
}

function problemIn(sql: string, options: Options, parser: Parser): string | undefined {
  let first: string | undefined;
  for (const database of options.dialects) {
    const problem = problemInDialect(sql, database, options, parser);
    if (!problem) return undefined;
    first ??= problem;
  }
  return first;
}

function problemInDialect(sql: string, database: string, options: Options, parser: Parser): string | undefined {
  try {
    const statements = asList(parser.astify(sql, { database })).filter((statement) => statement?.type);
    if (statements.length === 0) return 'it has no statement';
    for (const type of ['table', 'column'] as const) {
      if (options[type].length > 0) parser.whiteListCheck(sql, options[type], { database, type });
    }
    return undefined;
  } catch (error) {
    // The parser's own message lists every token that could have come next.
    const place = (error as { location?: { start: { line: number; offset: number } } }).location?.start;
    if (!place) return shorten(messageOf(error), 200);
    const rest = sql.slice(place.offset);
    return rest ? `a syntax error on line ${place.line}, at ${quote(rest)}` : 'it ends too early';
  }
}

export const isSql = defineGrader({
  type: 'is-sql',
  description: 'The whole output parses as SQL. Nothing is run.',
  keys,
  prepare,
  async grade(options, { text }) {
    const problem = problemIn(text.trim(), options, await loadParser());
    return passIf(!problem, problem ? `Is not acceptable SQL: ${problem}` : 'Is SQL');
  },
});

export const containsSql = defineGrader({
  type: 'contains-sql',
  description: 'The output holds SQL that parses. Nothing is run.',
  keys,
  prepare,
  async grade(options, { text }) {
    const parser = await loadParser();
    const fenced = [...text.matchAll(FENCED)].map(([, block, span]) => block ?? span ?? '');
    const pieces = [...fenced, text, ...(text.replace(FENCED, '\n\n').match(IN_PROSE) ?? [])].map((sql) => sql.trim());
    const sql = pieces.find((piece) => !problemIn(piece, options, parser));
    if (sql) return passIf(true, `Contains the SQL ${quote(sql)}`);
    return passIf(false, `Contains no acceptable SQL: ${problemIn(pieces[0] ?? '', options, parser)}`);
  },
});
