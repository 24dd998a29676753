export const EXIT = {
  ok: 0,
  gateMissed: 1,
  badInput: 2,
  incomplete: 3,
} as const;
