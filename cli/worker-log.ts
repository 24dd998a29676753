import { DefaultLogger, type Logger } from '@temporalio/worker';
import type { Log } from '../engine/shared-worker.ts';
import { messageOf } from '../lib/errors.ts';
import { oneLine } from '../lib/text.ts';
import { tell } from './output.ts';

export type LogFormat = 'text' | 'json';

/** A stage that fails has a line of its own, and a query expires whenever its command ends. */
const ROUTINE = /^(Activity failed|Query not found)/;

/** A line on stderr for each event. */
export function openLog(format: LogFormat): Log {
  return (level, message, fields = {}) => {
    const time = new Date().toISOString();
    if (format === 'json') return void process.stderr.write(`${JSON.stringify({ time, level, message, ...fields })}\n`);
    const known = Object.entries(fields).filter(([, value]) => value !== undefined);
    const pairs = known.map(([name, value]) => `${name}=${JSON.stringify(value)}`);
    tell([time, level, oneLine(message), ...pairs].join(' '));
  };
}

/** Passes on the SDK's warnings, such as a lost connection. */
export function temporalLogger(log: Log): Logger {
  return new DefaultLogger('WARN', ({ level, message, meta = {} }) => {
    if (ROUTINE.test(message)) return;
    const reason = meta.error === undefined ? undefined : messageOf(meta.error);
    log(level === 'WARN' ? 'warn' : 'error', message, { source: 'temporal', reason });
  });
}
