import type { Answer, Labelling, Query, Snapshot, Topic } from '../../schemas/viewer.ts';

import { answerFrom } from './snapshot-answers.ts';

/** Null on a server's page. In a one-file report it answers every question. */
export const snapshot: Snapshot | null = JSON.parse(document.getElementById('snapshot')?.textContent ?? 'null');

export async function ask<T extends Topic>(topic: T, query: Query<T>): Promise<Answer<T>> {
  if (snapshot) return answerFrom(snapshot, topic, query);
  return request(`api/${topic}?${new URLSearchParams({ query: JSON.stringify(query) })}`);
}

export function sendLabel(labelling: Labelling): Promise<void> {
  const headers = { 'content-type': 'application/json' };
  return request('api/label', { method: 'POST', headers, body: JSON.stringify(labelling) });
}

async function request<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(path, init).catch(() => {
    throw new Error('The server does not answer. Start it again with `evalpipe view`.');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
