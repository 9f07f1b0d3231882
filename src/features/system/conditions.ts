import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { SECOND } from '../../lib/durations.js';
import { errorCode } from '../../lib/failure.js';
import { isAlive } from '../../os/process-table.js';
import { queryProcesses } from './query.js';

const PROBE_MS = 2 * SECOND;
const SEARCHED_BYTES = 8 * 1024 * 1024;

/** With `text`, the end of the file must hold it too. */
export async function isFileThere(path: string, text: string | undefined): Promise<boolean> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || !text) return stats !== undefined;
  if (!stats.isFile()) return false;
  const range = { start: Math.max(0, stats.size - SEARCHED_BYTES), end: stats.size };
  try {
    const bytes = await buffer(createReadStream(path, range));
    // Windows PowerShell redirects output to files in UTF-16.
    return bytes.includes(text, 0, 'utf8') || bytes.includes(Buffer.from(text, 'utf16le'));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
}

export async function isPortOpen(port: number): Promise<boolean> {
  const attempts = ['127.0.0.1', '::1'].map(async (host) => {
    const socket = connect({ host, port, signal: AbortSignal.timeout(PROBE_MS) });
    await once(socket, 'connect').finally(() => socket.destroy());
  });
  return Promise.any(attempts).then(
    () => true,
    () => false,
  );
}

export interface Answer {
  status: number;
  hasText: boolean;
}

/** One GET that follows no redirect. Undefined if nothing is listening; status 0 if it is slow. */
export async function askUrl(
  url: URL,
  text: string | undefined,
  until: number,
): Promise<Answer | undefined> {
  const { Client } = await import('undici');
  // Development servers sign their own certificates, and nothing secret is sent.
  const client = new Client(url.origin, {
    autoSelectFamily: true,
    connect: { rejectUnauthorized: false },
  });
  const signal = AbortSignal.timeout(Math.ceil(Math.max(PROBE_MS, until - performance.now())));
  try {
    const path = url.pathname + url.search;
    const { statusCode: status, body } = await client.request({ method: 'GET', path, signal });
    body.on('error', () => {});
    return { status, hasText: !text || (await streamHolds(body, Buffer.from(text))) };
  } catch {
    return signal.aborted ? { status: 0, hasText: false } : undefined;
  } finally {
    await client.destroy();
  }
}

/** Takes an id, or a program's name in any letter case. */
export async function isProcessRunning(wanted: string, signal: AbortSignal): Promise<boolean> {
  if (!/^\d+$/.test(wanted)) {
    const bare = (name: string): string => name.toLowerCase().replace(/\.exe$/, '');
    return (await queryProcesses(signal)).some(({ name }) => bare(name) === bare(wanted));
  }
  return isAlive(Number(wanted));
}

async function streamHolds(stream: AsyncIterable<Buffer>, wanted: Buffer): Promise<boolean> {
  let recent = Buffer.alloc(0);
  let searched = 0;
  for await (const chunk of stream) {
    recent = Buffer.concat([recent.subarray(-wanted.length), chunk]);
    if (recent.includes(wanted)) return true;
    searched += chunk.length;
    if (searched > SEARCHED_BYTES) break;
  }
  return false;
}
