// Builds dist/ from nothing. Each file in build/ writes one part of it.
import { mkdir, readdir, rm } from 'node:fs/promises';

await rm('dist', { recursive: true, force: true });
await mkdir('dist');

const parts = await readdir(new URL('build', import.meta.url));
await Promise.all(parts.map((part) => import(`./build/${part}`)));
