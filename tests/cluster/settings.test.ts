import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { readCluster } from '../../engine/cluster.ts';
import { freePort } from '../../engine/ports.ts';
import { pipelineOf, project, simulator } from '../support/cli.ts';
import { folderWith } from '../support/folder.ts';
import { startTemporal } from './servers.ts';
import { teamOn } from './team.ts';

const temporal = await startTemporal();
afterAll(temporal.stop);
afterEach(() => vi.unstubAllEnvs());

const API_KEY = 'dummy-temporal-key';

function clusterFrom(env, toml = '[profile.other]') {
  vi.stubEnv('TEMPORAL_CONFIG_FILE', join(folderWith({ 'temporal.toml': toml }), 'temporal.toml'));
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return readCluster();
}

const PROFILE = '[profile.default]\naddress = "127.0.0.1:1"\nnamespace = "from-file"';

test('with no address there is no cluster', () => {
  expect(clusterFrom({ TEMPORAL_NAMESPACE: 'evals' })).toBeUndefined();
});

test('a variable outranks the profile, and an empty address turns the profile off', () => {
  expect(clusterFrom({ TEMPORAL_NAMESPACE: 'evals', TEMPORAL_API_KEY: '' }, PROFILE)).toEqual({
    options: { address: '127.0.0.1:1' },
    namespace: 'evals',
  });
  expect(clusterFrom({ TEMPORAL_ADDRESS: '' }, PROFILE)).toBeUndefined();
});

test.for([
  [{ TEMPORAL_PROFILE: 'prod' }, undefined, /Profile 'prod' not found/],
  [{ TEMPORAL_PROFILE: 'other' }, undefined, /has no address/],
  [{ TEMPORAL_ADDRESS: 'http://127.0.0.1:1' }, undefined, /HOST:PORT/],
  [{ TEMPORAL_TLS_CLIENT_CERT_PATH: '/no/such.pem' }, PROFILE, /no\/such.pem/],
  [{}, `${PROFILE}\napi_key = ${API_KEY}`, new RegExp(`^(?![^]*${API_KEY}).*cannot be read.*temporal.toml`)],
])('the settings %o are refused with the reason', ([env, toml, reason]) => {
  expect(() => clusterFrom(env, toml)).toThrow(reason);
});

test('a cluster or a namespace that is not there is refused, and leaves no run that seems to be going', async () => {
  const laptop = project({ 'p.yaml': pipelineOf(1) }, temporal.env);
  const absent = await laptop.run('start p.yaml', { TEMPORAL_ADDRESS: `127.0.0.1:${await freePort()}` });
  expect([absent.code, absent.stderr]).toEqual([2, expect.stringContaining('Check TEMPORAL_ADDRESS')]);
  const misnamed = await laptop.run('start p.yaml', { TEMPORAL_NAMESPACE: 'evalz' });
  expect([misnamed.code, misnamed.stderr]).toEqual([2, expect.stringContaining('Check TEMPORAL_NAMESPACE')]);
  expect((await laptop.json('runs')).data.map(({ status }) => status)).not.toContain('running');
});

/** A front door like a hosted cluster's: TLS with client certificates, and a record of each call and its key. */
async function frontDoor() {
  const folder = folderWith();
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(folder, name));
  const names = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  const flags = 'req -x509 -newkey rsa:2048 -nodes -addext basicConstraints=critical,CA:FALSE'.split(' ');
  execFileSync('openssl', [...flags, ...names, '-out', cert, '-keyout', key], { stdio: 'ignore' });

  const calls = [];
  const upstream = connect(`http://${temporal.env.TEMPORAL_ADDRESS}`).on('error', () => {});
  const pem = { cert: readFileSync(cert), key: readFileSync(key), ca: readFileSync(cert) };
  const server = createSecureServer({ ...pem, requestCert: true }).on('stream', (stream, headers) => {
    calls.push({ method: headers[':path'].split('/').at(-1), authorization: headers.authorization });
    const onward = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.close());
    stream.on('error', () => {}).on('close', () => onward.destroy());
    stream.pipe(onward).on('response', (answer) => {
      if (stream.closed) return;
      if (answer['grpc-status']) return stream.respond(answer, { endStream: true });
      stream.respond(answer, { waitForTrailers: true });
      onward.on('trailers', (trailers) => stream.once('wantTrailers', () => stream.sendTrailers(trailers)));
      onward.pipe(stream);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    upstream.destroy();
    server.close();
  });
  return { calls, cert, key, port: server.address().port };
}

test.skipIf(!which.sync('openssl', { nothrow: true }))(
  'a profile with mutual TLS and an API key serves a whole run, with no call that needs an admin',
  async () => {
    const { calls, cert, key, port } = await frontDoor();
    const toml = `[profile.hosted]
      address = "127.0.0.1:${port}"
      namespace = "evals"
      api_key = "${API_KEY}"
      tls = { server_name = "localhost", server_ca_cert_path = "${cert}", client_cert_path = "${cert}", client_key_path = "${key}" }`;
    const env = { TEMPORAL_CONFIG_FILE: join(folderWith({ 't.toml': toml }), 't.toml'), TEMPORAL_PROFILE: 'hosted' };
    const team = teamOn({ env }, { api: await simulator({ reply: () => 'ok' }) });
    const worker = await team.worker();
    const { data, stderr } = await team.machine({ 'p.yaml': pipelineOf(3) }).json('start p.yaml');

    expect(data.candidates[0].passed).toBe(3);
    expect(stderr + worker.output.stderr).not.toContain(API_KEY);
    expect(new Set(calls.map(({ authorization }) => authorization))).toEqual(new Set([`Bearer ${API_KEY}`]));
    const methods = new Set(calls.map(({ method }) => method));
    expect(methods).toContain('StartWorkflowExecution');
    expect(
      [...methods].filter((name) => /(Update|Register|Delete|List)Namespace|Cluster|SearchAttr/.test(name)),
    ).toEqual([]);
  },
);
