import { useEffect, useState } from 'preact/hooks';

export type Params = Record<string, string | number | undefined>;

/** Kept in the address's fragment, so that it works in a file as well as on a server. */
export interface Route {
  path: string[];
  params: Record<string, string | undefined>;
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  return parseRoute(hash);
}

function parseRoute(hash: string): Route {
  const [path = '', ...query] = hash.slice(1).split('?');
  return { path: path.split('/').filter(Boolean), params: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}

function queryString(params: Params): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export function link(path: string[], params: Params = {}): string {
  return `#/${path.join('/')}${queryString(params)}`;
}

/** The present view, with some of its parameters changed. */
export function amended(changes: Params): string {
  const { path, params } = parseRoute(location.hash);
  return link(path, { ...params, ...changes });
}

export function amend(changes: Params): void {
  location.hash = amended(changes);
}

/** Undefined unless the parameter is a whole number. */
export function numberIn(param: string | undefined): number | undefined {
  return /^\d{1,7}$/.test(param ?? '') ? Number(param) : undefined;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · evalpipe`;
  }, [title]);
}
