import { constants, existsSync } from 'node:fs';
import { access, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Prompt } from '../../schemas/plan.ts';
import { InputError, messageOf } from '../errors.ts';

export interface PromptFiles {
  prompt_file: string;
  diff_file: string;
}

export async function checkFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new InputError(
      `The new prompt could not be written in ${folder}: ${messageOf(error)}. Give another --output.`,
    );
  }
}

/** Under a name that no file has yet. */
export async function writePromptFiles(folder: string, prompt: Prompt, diff: string): Promise<PromptFiles> {
  const stem =
    prompt.name
      .replace(/[^\p{L}\p{N}_-]+/gu, '-')
      .replace(/^-+/, '')
      .slice(0, 60) || 'prompt';
  for (let number = 1; ; number += 1) {
    const path = join(folder, `${stem}.improved${number > 1 ? `-${number}` : ''}`);
    const files = { prompt_file: `${path}.${prompt.form === 'text' ? 'txt' : 'yaml'}`, diff_file: `${path}.diff` };
    if (Object.values(files).some(existsSync)) continue;
    await writeFile(files.prompt_file, prompt.source, { flag: 'wx' });
    await writeFile(files.diff_file, `${diff}\n`, { flag: 'wx' });
    return files;
  }
}
