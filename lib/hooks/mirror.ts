import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, parse } from 'node:path';
import type { HookCopies } from './pool.ts';

const PROJECT_MARKS = ['.git', 'package.json', 'pyproject.toml'];

/**
 * A temporary tree with saved files at their original paths, among links to whatever lies beside the originals,
 * so that packages and data files are found from a copy just as they were from its original.
 */
export class Mirror implements HookCopies {
  private root: string | undefined;

  constructor(
    private readonly folder: string,
    private readonly files: Map<string, Buffer>,
  ) {}

  pathOf(original: string): string {
    this.root ??= this.build();
    return within(this.root, original);
  }

  discard(): void {
    if (this.root) fs.rmSync(this.root, { recursive: true, force: true });
    this.root = undefined;
  }

  private build(): string {
    const root = fs.mkdtempSync(join(tmpdir(), 'evalpipe-hooks-'));
    const homes = new Set([this.folder, ...[...this.files.keys()].map(dirname)]);
    for (const home of homes) fs.mkdirSync(within(root, home), { recursive: true });
    for (const [file, content] of this.files) fs.writeFileSync(within(root, file), content);

    const project = lineage(this.folder).find(isProject) ?? this.folder;
    for (const folder of new Set([...homes].flatMap(lineage))) {
      if (!fs.existsSync(folder)) continue;
      const isNear = homes.has(folder) || lineage(folder).includes(project);
      for (const name of isNear ? fs.readdirSync(folder) : ['node_modules']) {
        // Python would trust bytecode compiled from an edited original, or overwrite it.
        if (name !== '__pycache__') linkUnlessSaved(join(folder, name), within(root, join(folder, name)));
      }
    }
    // A worker with no checkout has the packages in its own folder.
    linkUnlessSaved(join(process.cwd(), 'node_modules'), join(root, 'node_modules'));
    return root;
  }
}

function linkUnlessSaved(original: string, copy: string): void {
  if (fs.existsSync(original) && !fs.existsSync(copy)) fs.symlinkSync(original, copy);
}

function within(root: string, path: string): string {
  return join(root, path.slice(parse(path).root.length));
}

function isProject(folder: string): boolean {
  return PROJECT_MARKS.some((mark) => fs.existsSync(join(folder, mark)));
}

/** A folder and those above it, nearest first. */
function lineage(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...lineage(dirname(folder))];
}
