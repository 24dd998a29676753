export { evaluate } from './evaluate.ts';
export { improve } from './improve.ts';
export { monitor } from './monitor.ts';
