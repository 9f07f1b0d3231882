import type { WebSocket } from 'ws';
import { Failure } from '../../../lib/failure.js';

export interface WireEvent {
  method: string;
  params: unknown;
  sessionId?: string;
}

interface Answer {
  id: number;
  result?: unknown;
  error?: { message: string };
}

/** Playwright relies on handling an answer before the event that follows it. */
export const IN_ORDER = { allowSynchronousEvents: false };

/** Commands, answers and events over a WebSocket, in the DevTools protocol's envelope. */
export class Wire {
  private lastId = 0;
  private readonly waiting = new Map<number, (answer: Answer | undefined) => void>();

  constructor(
    private readonly socket: WebSocket,
    onEvent: (event: WireEvent) => void,
  ) {
    socket.on('message', (data: Buffer) => {
      try {
        const message = JSON.parse(data.toString()) as Answer | WireEvent;
        if ('id' in message) this.waiting.get(message.id)?.(message);
        else onEvent(message);
      } catch {
        socket.terminate();
      }
    });
    socket.once('close', () => this.waiting.forEach((settle) => settle(undefined)));
  }

  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    if (this.socket.readyState !== this.socket.OPEN) return Promise.reject(disconnected());
    const id = ++this.lastId;
    this.socket.send(JSON.stringify({ id, method, params, sessionId }));
    return new Promise((resolve, reject) => {
      this.waiting.set(id, (answer) => {
        this.waiting.delete(id);
        if (!answer) reject(disconnected());
        else if (answer.error) reject(new Failure('browser_error', answer.error.message));
        else resolve(answer.result as Result);
      });
    });
  }

  close(): void {
    this.socket.terminate();
  }
}

function disconnected(): Failure {
  return new Failure('browser_disconnected', 'The browser disconnected. List the tabs again.');
}
