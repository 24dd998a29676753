import { createInterface } from 'node:readline';

export interface Dialogue {
  /** The next line typed or piped in, trimmed. Undefined after Ctrl-C, Ctrl-D or the end of the pipe. */
  ask(prompt: string): Promise<string | undefined>;
  close(): void;
}

export function openDialogue(output: NodeJS.WriteStream): Dialogue {
  const lines = createInterface({
    input: process.stdin,
    output,
    terminal: Boolean(process.stdin.isTTY && output.isTTY),
  });
  const answers = lines[Symbol.asyncIterator]();
  let isOpen = true;
  lines.on('SIGINT', () => lines.close());
  lines.once('close', () => {
    isOpen = false;
  });
  return {
    async ask(prompt: string): Promise<string | undefined> {
      lines.setPrompt(prompt);
      // Piped answers are still to be read after their end has closed the interface.
      if (isOpen) lines.prompt();
      const { done, value } = await answers.next();
      if (done || !lines.terminal) output.write('\n');
      return done ? undefined : value.trim();
    },
    close: () => lines.close(),
  };
}
