import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';

export const serverOf = ({ folder }) => JSON.parse(readFileSync(join(folder, '.evalpipe/engine/server.json'), 'utf8'));

/** Every workflow that a project's embedded Temporal server lists. */
export async function workflowsOf(work) {
  const connection = await Connection.connect({ address: `127.0.0.1:${serverOf(work).port}` });
  const found = [];
  for await (const listed of new Client({ connection }).workflow.list()) found.push(listed);
  await connection.close();
  return found;
}
