export { evaluate } from './evaluate.ts';
export { improve } from './improve.ts';
