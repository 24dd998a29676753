import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { builtFile } from '../../lib/package.ts';
import { STARTER_FILES } from '../../lib/scaffold/starter.ts';
import { writeNewFiles } from '../../lib/scaffold/write.ts';
import { print, tell } from '../output.ts';

export default async function init(folder: string): Promise<void> {
  const schema = await readFile(builtFile('pipeline.schema.json'), 'utf8');
  for (const path of await writeNewFiles(folder, { ...STARTER_FILES, 'pipeline.schema.json': schema }))
    print(`Wrote ${path}`);
  tell(`\nTry it for free: evalpipe start ${join(folder, 'pipeline.yaml')} --simulate`);
}
