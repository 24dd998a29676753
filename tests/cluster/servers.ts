import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { Client, Connection } from '@temporalio/client';
import which from 'which';
import { findTemporal } from '../../engine/binary.ts';
import { freePort, isListening, LOOPBACK } from '../../engine/ports.ts';

export const WEED = which.sync('weed', { nothrow: true });

const PARTS = ['master', 'volume', 'filer', 's3'];
const CREDENTIALS = { accessKeyId: 'dummy-access-key', secretAccessKey: 'dummy-secret-key' };

/** Below the range that the system hands out, since a server may take seconds to bind and any socket could get there first. */
const quietPort = () => freePort(randomInt(20_000, 32_000));

/** A server that lost one of its ports all the same is started again on others. */
const withRetries = (start) => () => start().catch(start).catch(start);

export const startTemporal = withRetries(tryTemporal);
export const startS3 = withRetries(tryS3);

/** Runs a server in a folder of its own, and tries `probe` until it gets through. */
async function serve(binary, argsIn, probe) {
  const folder = mkdtempSync(join(tmpdir(), 'evalpipe-server-'));
  const env = { PATH: process.env.PATH, HOME: folder, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
  const child = spawn(binary, argsIn(folder), { cwd: folder, env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  for (const deadline = Date.now() + 90_000; ; await sleep(100)) {
    try {
      return { ready: await probe(), stop };
    } catch (error) {
      if (Date.now() < deadline && child.exitCode === null) continue;
      await stop();
      throw error;
    }
  }
}

/** A Temporal server as someone else would run it: default settings, and a namespace that evalpipe did not make. */
async function tryTemporal() {
  const port = await quietPort();
  const [address, namespace] = [`${LOOPBACK}:${port}`, 'evals'];
  const args = [
    ...['server', 'start-dev', '--headless', '--ip', LOOPBACK, '--port', String(port), '--namespace', namespace],
    ...['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
  ];
  const server = await serve(
    await findTemporal(console.error),
    () => args,
    async () => {
      if (!(await isListening(port))) throw new Error('Temporal did not start.');
      const connection = await Connection.connect({ address });
      await connection.workflowService.describeNamespace({ namespace });
      return connection;
    },
  );
  return {
    client: new Client({ connection: server.ready, namespace }),
    env: { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace },
    stop: () => server.ready.close().finally(server.stop),
  };
}

/** SeaweedFS with one bucket, `evals`. Its `env` gives the AWS SDK all that it would otherwise go looking for. */
async function tryS3() {
  const names = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await quietPort()])));
  const endpoint = `http://${LOOPBACK}:${ports['s3.port']}`;
  const env = {
    AWS_ENDPOINT_URL_S3: endpoint,
    AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
  };
  Object.assign(process.env, env);
  const client = new S3Client({ endpoint, region: 'us-east-1', credentials: CREDENTIALS, forcePathStyle: true });

  const argsIn = (folder) => {
    const credentials = [{ accessKey: CREDENTIALS.accessKeyId, secretKey: CREDENTIALS.secretAccessKey }];
    const identities = [{ name: 'tests', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
    writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
    return [
      ...['server', `-dir=${folder}`, `-ip=${LOOPBACK}`, `-ip.bind=${LOOPBACK}`, '-master.telemetry=false'],
      ...['-s3', '-s3.config=s3.json', '-s3.port.iceberg=0', '-master.volumeSizeLimitMB=256', '-volume.max=32'],
      ...[`-s3.localSocket=${folder}/s3.sock`, `-filer.localSocket=${folder}/filer.sock`, '-master.peers=none'],
      ...Object.entries(ports).map(([name, port]) => `-${name}=${port}`),
    ];
  };
  const probe = async () => {
    await client.send(new CreateBucketCommand({ Bucket: 'evals' })).catch(() => {});
    await client.send(new PutObjectCommand({ Bucket: 'evals', Key: 'ready', Body: 'ready' }));
  };
  const server = await serve(WEED, argsIn, probe);
  const stop = async () => {
    await server.stop();
    for (const part of PARTS) rmSync(`/tmp/seaweedfs-${part}-grpc-${ports[`${part}.port.grpc`]}.sock`, { force: true });
  };
  return { env, port: ports['s3.port'], stop };
}
