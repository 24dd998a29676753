import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../engine/ports.ts';
import { InputError, StoreOutage } from '../../lib/errors.ts';
import { Journal } from '../../lib/store/journal.ts';
import { JournalWriter } from '../../lib/store/journal-writer.ts';
import { openStore } from '../../lib/store/open.ts';
import type { Store } from '../../lib/store/store.ts';
import { until } from '../support/cli.ts';
import { folderWith } from '../support/folder.ts';
import { relayTo } from './relay.ts';
import { startS3, WEED } from './servers.ts';

if (!WEED) {
  console.warn('Skipping the S3 tests: SeaweedFS (`weed`) is not on PATH. `.ci/run` installs it from conda-forge.');
}

let s3: Awaited<ReturnType<typeof startS3>>;
beforeAll(async () => {
  s3 = WEED && (await startS3());
});
afterAll(() => s3?.stop());
beforeEach(() => {
  vi.unstubAllEnvs();
  vi.stubEnv('XDG_CACHE_HOME', folderWith());
});

const inBucket = () => `s3://evals/team a/${randomUUID()}`;
const textOf = async (store, folder) => Buffer.concat([...(await store.readAll(folder)).values()]).toString();

for (const [kind, newLocation] of Object.entries({ folder: folderWith, bucket: inBucket })) {
  describe.skipIf(kind === 'bucket' && !WEED)(`a store in a ${kind}`, () => {
    let store: Store;
    let other: Store;
    beforeEach(async () => {
      const location = newLocation();
      [store, other] = [await openStore(location), await openStore(location)];
    });

    test('gives another process the last thing written, byte for byte', async () => {
      const bytes = Buffer.from([0, 255, 10, 13, 128]);
      await store.write('a/é +%&#?.json', 'first');
      await store.write('a/é +%&#?.json', bytes);
      await store.write('a/empty', '');
      expect(await other.read('a/é +%&#?.json')).toEqual(bytes);
      expect(await other.read('a/empty')).toEqual(Buffer.alloc(0));
      expect(await other.children('a')).toEqual(['empty', 'é +%&#?.json']);
    });

    test('treats what is missing as empty', async () => {
      expect(await store.read('a/b')).toBeUndefined();
      expect([await store.children('a'), await store.files('a'), (await store.readAll('a')).size]).toEqual([[], [], 0]);
      await store.remove('a/b');
    });

    test('lists a folder in order, without its neighbours of a similar name', async () => {
      for (const key of ['a/c', 'a/b/2', 'a/b/1', 'a/d', 'ab/x']) await store.write(key, key);
      expect(await other.children('a')).toEqual(['b', 'c', 'd']);
      expect(await other.children('a', 'b')).toEqual(['c', 'd']);
      const files = await other.files('a');
      expect(files.map(({ key, size }) => `${key} ${size}`)).toEqual(['a/b/1 5', 'a/b/2 5', 'a/c 3', 'a/d 3']);
      expect(Math.abs(files[0].modifiedMs - Date.now())).toBeLessThan(600_000);
      expect(await textOf(other, 'a')).toBe('a/ca/d');
    });

    test('lists more files than one page holds', async () => {
      const names = Array.from({ length: 1010 }, (_, at) => String(at).padStart(4, '0'));
      await Promise.all(names.map((name) => store.write(`many/${name}`, '')));
      expect(await other.children('many')).toEqual(names);
      expect(await other.files('many')).toHaveLength(1010);
    });

    test('removes a file or a folder, and nothing beside it', async () => {
      for (const key of ['a/b/1', 'a/b/c/2', 'a/bc', 'a/d', 'a/de']) await store.write(key, key);
      await store.remove('a/b');
      await store.remove('a/d');
      expect((await other.files('a')).map(({ key }) => key)).toEqual(['a/bc', 'a/de']);
    });

    test('never serves an old version, even one of the same size and second', async () => {
      await store.write('t/1', 'old');
      await store.write('t/2', 'two');
      await Promise.all([other.materialize('t'), other.readAll('t')]);
      await store.write('t/1', 'new');
      await store.remove('t/2');
      const path = await other.materialize('t');
      expect(readdirSync(path).map((name) => [name, readFileSync(join(path, name), 'utf8')])).toEqual([['1', 'new']]);
      expect(await textOf(other, 't')).toBe('new');
    });

    test('shows a log at once, and its lines in order: when flushed, unasked, and when closed', async () => {
      const log = await store.openLog('j/one');
      expect(await other.children('j')).toEqual([expect.stringMatching(/^one\./)]);
      const lines = Array.from({ length: 12 }, (_, at) => `line ${at}\n`);
      for (const line of lines) await log.append(line.trim()).then(log.flush);
      expect(await textOf(other, 'j')).toBe(lines.join(''));
      await log.append('unasked');
      await until(async () => (await textOf(other, 'j')).endsWith('unasked\n'));
      await log.append('last');
      await log.close();
      expect(await textOf(other, 'j')).toBe(`${lines.join('')}unasked\nlast\n`);
    });

    test("lets a successor count a writer's reservations, and tells the writer of its successor", async () => {
      const first = await JournalWriter.open(store, 'j');
      await first.append({ type: 'reserve', callId: 'a', usd: 2 });
      expect(await first.hasSuccessor()).toBe(false);
      const second = await JournalWriter.open(other, 'j');
      expect(second.journal.tally().possiblyBilledUsd).toBe(2);
      expect([await first.hasSuccessor(), await second.hasSuccessor()]).toEqual([true, false]);
      await Promise.all([first.close(), second.close()]);
      expect((await Journal.read(other, 'j')).bytes).toBe(first.journal.bytes);
    });
  });
}

describe.skipIf(!WEED)('a bucket', () => {
  async function watchedStore(location = inBucket()) {
    const relay = await relayTo(s3.port);
    onTestFinished(relay.close);
    vi.stubEnv('AWS_ENDPOINT_URL_S3', relay.url);
    return { relay, store: await openStore(location) };
  }

  test('takes many reservations in one request', async () => {
    const { relay, store } = await watchedStore();
    const writer = await JournalWriter.open(store, 'j');
    relay.requests.length = 0;
    const reserve = (_, at) => writer.append({ type: 'reserve', callId: `${at}`, usd: 1 }).then(writer.hasSuccessor);
    await Promise.all(Array.from({ length: 200 }, reserve));
    expect(relay.requests).toEqual(['PUT', 'LIST']);
  });

  test('is not asked again for a table that has not changed, and a removed one leaves no copy', async () => {
    const { relay, store } = await watchedStore();
    await store.write('run/t/1', 'one');
    const path = await store.materialize('run/t');
    const nextCommand = await openStore(store.location);
    relay.requests.length = 0;
    expect(await nextCommand.materialize('run/t')).toBe(path);
    expect(relay.requests).toEqual(['LIST']);
    expect(statSync(path).mode & 0o077).toBe(0);
    await store.remove('run');
    expect(existsSync(path)).toBe(false);
  });

  test('gets every line of a log once, after an outage', async () => {
    const { relay, store } = await watchedStore();
    const log = await store.openLog('j/one');
    relay.isDown = true;
    await log.append('a');
    await expect(log.flush()).rejects.toThrow(StoreOutage);
    await expect(log.append('b')).rejects.toThrow(StoreOutage);
    relay.isDown = false;
    await log.close();
    expect(await textOf(store, 'j')).toBe('a\nb\n');
  });

  test.for([
    ['s3://evals/x', { AWS_SECRET_ACCESS_KEY: 'dummy-wrong-key' }, /Check the AWS credentials/],
    ['s3://no-such-bucket/x', {}, /Create the bucket/],
    ['s3://', {}, /Write it like s3:/],
    ['s3://evals/../x', {}, /Write it like s3:/],
    ['gs://evals/x', {}, /Name a folder, or s3:/],
    ['s3:/evals', {}, /Name a folder, or s3:/],
  ])('named %s with %o is refused, with the fix', async ([location, env, fix]) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const error = await openStore(location).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(fix);
  });

  test('that does not answer is refused before anything starts', async () => {
    vi.stubEnv('AWS_ENDPOINT_URL_S3', `http://127.0.0.1:${await freePort()}`);
    await expect(openStore('s3://evals/x')).rejects.toThrow(/is not answering.*AWS_ENDPOINT_URL_S3/);
  });
});
