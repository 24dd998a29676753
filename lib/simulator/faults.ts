import type { ServerResponse } from 'node:http';
import { errorBody } from '../claude/wire.ts';
import { sendJson } from '../http.ts';
import type { Fault } from './options.ts';

export function sendFault(response: ServerResponse, fault: Fault): void {
  if (fault === 'drop') {
    response.destroy();
  } else if (fault === 'cut') {
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': 1000 });
    response.write('{"id":"', () => response.destroy());
  } else {
    const { status, message = 'Simulated fault.', errorCode, headers } = fault;
    sendJson(response, status, errorBody(status, message, errorCode), headers);
  }
}
