import { Pool } from 'undici';
import { onCleanUp } from '../support/cleanup.js';
import { median, milliseconds } from './measure.js';

const META = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

type Send = () => Promise<void>;

/** One prepared 2026-07-28 request. It throws unless the answer holds the expected text. */
export function prepareRequest(
  url: string,
  token: string,
  method: string,
  params: { name?: string; arguments?: object },
  expected: string,
  connections = 16,
): Send {
  const pool = new Pool(url, { connections });
  onCleanUp(() => pool.destroy());
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method,
    params: { ...params, _meta: META },
  });
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': method,
    ...(params.name && { 'mcp-name': params.name }),
  };
  return async () => {
    const answer = await (
      await pool.request({ method: 'POST', path: '/mcp', headers, body })
    ).body.text();
    if (!answer.includes(expected)) throw new Error(`Unexpected answer: ${answer.slice(0, 300)}`);
  };
}

export async function callsPerSecond(send: Send, callers = 16, seconds = 2) {
  const end = performance.now() + seconds * 1000;
  let calls = 0;
  async function caller() {
    for (; performance.now() < end; calls++) await send();
  }
  const elapsed = await milliseconds(() => Promise.all(Array.from({ length: callers }, caller)));
  return (calls * 1000) / elapsed;
}

export async function medianMilliseconds(send: Send, calls = 1000) {
  const times = [];
  for (let count = 0; count < calls; count++) times.push(await milliseconds(send));
  return median(times);
}
