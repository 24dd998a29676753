import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';

export const serverOf = ({ folder }) => JSON.parse(readFileSync(join(folder, '.evalpipe/engine/server.json'), 'utf8'));

/** Asks something of a project's embedded Temporal server. */
export async function askTemporal(work, ask) {
  const connection = await Connection.connect({ address: `127.0.0.1:${serverOf(work).port}` });
  return ask(new Client({ connection })).finally(() => connection.close());
}

export function workflowsOf(work) {
  return askTemporal(work, async ({ workflow }) => {
    const found = [];
    for await (const listed of workflow.list()) found.push(listed);
    return found;
  });
}
