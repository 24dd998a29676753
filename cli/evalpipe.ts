#!/usr/bin/env node
import module from 'node:module';
import { CommanderError } from 'commander';
import { BrokenRun, InputError, isSystemError } from '../lib/errors.ts';
import { EXIT } from './exit-codes.ts';
import { isReaderGone, tell, warn } from './output.ts';
import { createProgram } from './program.ts';

// From Node 22 on, this spares later commands the compiling of the bundle.
(module as { enableCompileCache?(): void }).enableCompileCache?.();

// The command goes on without its reader: it may have a run to wind up, a comment to post and a verdict to exit with.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!isReaderGone(error)) throw error;
  });
}

// Node would exit 1, which here means a missed gate.
process.on('uncaughtException', (error) => process.exit(reportError(error)));

// What a library does is nothing that users can mend.
process.noDeprecation = true;

// The Claude SDK repeats its warning about a deprecated model on every call.
console.warn = (message) => warn(String(message));

// The AWS SDK's notice about its own future releases would come with every command.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = reportError(error);
}

/** Returns the exit code. */
function reportError(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  if (error instanceof InputError || error instanceof BrokenRun || isSystemError(error)) {
    tell(`error: ${error.message}`);
    return error instanceof BrokenRun ? EXIT.incomplete : EXIT.badInput;
  }
  console.error(error);
  return EXIT.incomplete;
}
