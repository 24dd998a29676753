#!/usr/bin/env node
import module from 'node:module';
import { CommanderError } from 'commander';
import { BrokenRun, hasCode, InputError, isSystemError } from '../lib/errors.ts';
import { EXIT } from './exit-codes.ts';
import { tell, warn } from './output.ts';
import { createProgram } from './program.ts';

// From Node 22 on, this spares later commands the compiling of the bundle.
(module as { enableCompileCache?(): void }).enableCompileCache?.();

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (!hasCode(error, 'EPIPE')) throw error;
  process.exit();
});

// What a library does is nothing that users can mend.
process.noDeprecation = true;

// The Claude SDK repeats its warning about a deprecated model on every call.
console.warn = (message) => warn(String(message));

// The AWS SDK's notice about its own future releases would come with every command.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  } else if (error instanceof InputError) {
    tell(`error: ${error.message}`);
    process.exitCode = EXIT.badInput;
  } else if (error instanceof BrokenRun || isSystemError(error)) {
    tell(`error: ${error.message}`);
    process.exitCode = error instanceof BrokenRun ? EXIT.incomplete : EXIT.badInput;
  } else {
    console.error(error);
    process.exitCode = EXIT.incomplete;
  }
}
