import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isData = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isData ? content : JSON.stringify(content, null, 2));
  }
}
