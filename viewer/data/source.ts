import type { Answer, Query, Snapshot, Topic } from '../../schemas/viewer.ts';
import { type Params, queryString } from './route.ts';
import { answerFrom } from './snapshot-answers.ts';

/** Null on a server's page. In a one-file report it answers every question. */
export const snapshot: Snapshot | null = JSON.parse(document.getElementById('snapshot')?.textContent ?? 'null');

export async function ask<T extends Topic>(topic: T, query: Query<T>): Promise<Answer<T>> {
  return snapshot ? answerFrom(snapshot, topic, query) : request(`api/${topic}${queryString(query as Params)}`);
}

async function request<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(path, init).catch(() => {
    throw new Error('The server does not answer. Start it again with `evalpipe view`.');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
