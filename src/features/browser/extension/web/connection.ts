import type { Commands, HandshakeMessage, ExtensionEvent, Pairing } from '../protocol.js';

const RETRY_MS = 2000;
/** Traffic this often keeps Chrome from ending the worker. */
const HEARTBEAT_MS = 20_000;
const NOT_RUNNING = 'Gatehouse is not running. Start it with "gatehouse start".';

interface Request {
  id: number;
  method: keyof Commands;
  params: never;
}

let trusted: WebSocket | undefined;
let problem = 'Connecting…';

export function describeConnection(): string {
  return trusted ? 'Connected' : problem;
}

export function notify(notice: ExtensionEvent): void {
  trusted?.send(JSON.stringify(notice));
}

/** Serves the gateway's commands for as long as the worker lives, reconnecting after every loss. */
export async function stayConnected(commands: Commands, onLost: () => void): Promise<never> {
  setInterval(() => notify({ method: 'alive', params: {} }), HEARTBEAT_MS);
  for (;;) {
    problem = await serve(commands).catch(() => 'Not paired. Run "gatehouse extension".');
    trusted = undefined;
    onLost();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** One connection, from start to end. Gives the reason for its end. */
async function serve(commands: Commands): Promise<string> {
  const { url, key } = (await (await fetch('pairing.json')).json()) as Pairing;
  const nonce = crypto.randomUUID();
  const expectedProof = await sign(key, `gateway ${nonce}`);
  const socket = new WebSocket(url);

  async function receive(data: string): Promise<void> {
    if (trusted === socket) return answer(socket, commands, JSON.parse(data) as Request);
    const greeting = JSON.parse(data) as HandshakeMessage;
    if (greeting.proof === expectedProof) trusted = socket;
    else if (greeting.nonce === undefined) socket.close();
    else {
      const proof = await sign(key, `extension ${greeting.nonce}`);
      socket.send(JSON.stringify({ nonce, proof } satisfies HandshakeMessage));
    }
  }

  socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
    receive(data).catch(() => socket.close());
  });
  return new Promise((resolve) => {
    socket.addEventListener('close', ({ reason }) => resolve(reason || NOT_RUNNING));
  });
}

async function answer(socket: WebSocket, commands: Commands, request: Request): Promise<void> {
  const { id, method, params } = request;
  try {
    socket.send(JSON.stringify({ id, result: await commands[method](params) }));
  } catch (error) {
    socket.send(JSON.stringify({ id, error: { message: plainMessage(error) } }));
  }
}

/** Chrome hands over a DevTools error as JSON inside the message. */
function plainMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.startsWith('{"code"') ? (JSON.parse(message) as Error).message : message;
}

async function sign(secret: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const hmac = { name: 'HMAC', hash: 'SHA-256' };
  const key = await crypto.subtle.importKey('raw', encoder.encode(secret), hmac, false, ['sign']);
  const signature = await crypto.subtle.sign(hmac, key, encoder.encode(text));
  return btoa(String.fromCharCode(...new Uint8Array(signature)));
}
