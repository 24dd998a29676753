export const CASES_PER_PAGE = 25;

/** Characters of an input or output in a cell of the grid. */
export const PREVIEW_LENGTH = 240;

/** Characters of a text shown until the reader asks for all of it. Laying out megabytes stalls a browser. */
export const EXCERPT_LENGTH = 20_000;

/** For each candidate, the largest groups of failures. */
export const MOST_HEAT_CELLS = 120;
