export const percentTick = (rate: number): string => `${Number((rate * 100).toFixed(1))}%`;

export const usdTick = (amount: number): string =>
  `$${amount.toLocaleString('en-US', { maximumSignificantDigits: 3 })}`;

/** From a little under the lowest of these rates up to 100%. */
export function rateDomain(rates: (number | null | undefined)[]): [number, number] {
  const lowest = Math.min(1, ...rates.filter((rate) => typeof rate === 'number'));
  return [Math.max(0, Math.floor(lowest * 20 - 0.2) / 20), 1];
}
