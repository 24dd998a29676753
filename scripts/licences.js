import { readdir, readFile, writeFile } from 'node:fs/promises';

/** A bundle holds others' code, so their licences ship beside it. */
export async function writeLicences(metafile, path) {
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(bundled.flatMap((input) => input.match(/^[^:]*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map(async (folder) => {
    const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    const { name, license } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
    return `${name}\n\n${file ? await readFile(`${folder}/${file}`, 'utf8') : license}`;
  });
  await writeFile(path, (await Promise.all(notices)).join('\n\n'));
}
