// Races the shipped stopping rule against the full grid, on seeded synthetic results:  npx jiti bench/early-stop.ts
import { ORDERS, SCENARIOS, simulate } from '../tests/race/scenarios.ts';

const TRIALS_BY_CASES = [
  [50, 400],
  [200, 400],
  [1000, 150],
];

const percent = (share: number, digits: number): string => `${(share * 100).toFixed(digits)}%`;
const orders = Object.keys(ORDERS);

console.log(
  `| Scenario | Cases | Trials | ${orders.map((order) => `Same winner: ${order}`).join(' | ')} | Saved | Rounds |`,
);
console.log(`|${' --- |'.repeat(orders.length + 5)}`);
for (const scenario of Object.keys(SCENARIOS)) {
  for (const [cases, trials] of TRIALS_BY_CASES) {
    const found = orders.map((order) => simulate(scenario, { cases, trials, order }));
    const [{ saved, rounds }] = found;
    const agreements = found.map(({ agreement }) => percent(agreement, 1));
    console.log(`| ${[scenario, cases, trials, ...agreements, percent(saved, 0), Math.round(rounds)].join(' | ')} |`);
  }
}
