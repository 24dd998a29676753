import { request as send } from 'node:http';
import { serveOnLoopback } from '../../lib/http.ts';

/** Stands between evalpipe and an S3 server, noting each request. While `isDown` it answers 503. */
export async function relayTo(port) {
  const relay = { requests: [], isDown: false };
  const server = await serveOnLoopback(async (request, response) => {
    const { method, url: path, headers } = request;
    relay.requests.push(path.includes('list-type=') ? 'LIST' : method);
    if (relay.isDown) return void request.resume().on('end', () => response.writeHead(503).end());
    const onward = send({ host: '127.0.0.1', port, method, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  return Object.assign(relay, server);
}
