const DAY_MS = 86_400_000;

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

/** The last whole day before a moment, on the calendar of a time zone. */
export function dayBefore(moment: Date, timeZone = 'UTC'): string {
  // Swedish dates are written as YYYY-MM-DD.
  return addDays(moment.toLocaleDateString('sv-SE', { timeZone }), -1);
}
