import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import type { WebSocket } from 'ws';
import { newSecret, sameSecret } from '../../../lib/secrets.js';
import type { Greeting } from './protocol.js';

const HANDSHAKE_TIME_MS = 10_000;

/**
 * True if the other end has the key. The gateway proves itself too: while it is down, any program
 * could listen on its port and be handed the owner's tabs.
 */
export async function shakeHands(socket: WebSocket, key: string): Promise<boolean> {
  const signal = AbortSignal.timeout(HANDSHAKE_TIME_MS);
  const sign = (text: string): string => createHmac('sha256', key).update(text).digest('base64');
  const say = (greeting: Greeting): void => socket.send(JSON.stringify(greeting));
  try {
    const nonce = newSecret();
    say({ nonce });
    const [data] = (await once(socket, 'message', { signal })) as [Buffer];
    const answer = JSON.parse(data.toString()) as Greeting;
    if (!sameSecret(answer.proof ?? '', sign(`extension ${nonce}`))) return false;
    say({ proof: sign(`gateway ${answer.nonce}`) });
    return true;
  } catch {
    return false;
  }
}
