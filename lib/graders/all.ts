// Every export of these files is a grader, or a list of them.
export * from './assert-set.ts';
export * from './call.ts';
export * from './code.ts';
export * from './formats/json.ts';
export * from './formats/sql.ts';
export * from './formats/syntax.ts';
export * from './formats/xml.ts';
export * from './judge/criteria.ts';
export * from './judge/rubric.ts';
export * from './text/contains.ts';
export * from './text/equals.ts';
export * from './text/is-refusal.ts';
export * from './text/regex.ts';
export * from './text/set-equals.ts';
export * from './text/similarity.ts';
export * from './text/word-count.ts';
