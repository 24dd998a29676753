import { spawn } from 'node:child_process';
import { hasCode, InputError } from '../../lib/errors.ts';
import type { LoopbackServer } from '../../lib/http.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { serveViewer } from '../../lib/viewer/server.ts';
import type { StoreOptions } from '../options.ts';
import { print, tell } from '../output.ts';

/** The same every time where it is free, so that links to a view keep working. */
const USUAL_PORT = 7357;

interface ViewOptions extends StoreOptions {
  port?: number;
  open: boolean;
}

export default async function view(prefix: string | undefined, options: ViewOptions): Promise<void> {
  const store = await openStore(options.store);
  const run = prefix === undefined ? undefined : await findRun(store, prefix);
  const server = await listen(store, options.port);
  const url = `${server.url}/${run ? `#/runs/${run.id}` : ''}`;
  print(url);
  tell(`Showing ${store.location}. Press Ctrl-C to stop.`);
  if (options.open && process.stdout.isTTY && !process.env.CI) openInBrowser(url);

  await new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  await server.close();
}

async function listen(store: Store, port: number | undefined): Promise<LoopbackServer> {
  try {
    return await serveViewer(store, port ?? USUAL_PORT);
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE')) throw error;
    if (port === undefined) return serveViewer(store, 0);
    throw new InputError(`Port ${port} is in use. Give another with --port, or leave it out.`);
  }
}

/** Where there is no browser to open, the printed address is enough. */
function openInBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };
  spawn(openers[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
