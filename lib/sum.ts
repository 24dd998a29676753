export function sumBy<T>(items: readonly T[], valueFor: (item: T) => number): number {
  return items.reduce((sum, item) => sum + valueFor(item), 0);
}
