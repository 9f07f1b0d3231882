import type { WebSocket } from 'ws';
import { Failure } from '../../../lib/failure.js';
import { PendingRequests } from '../../../lib/pending-requests.js';

export interface CdpEvent {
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
export class CdpConnection {
  private readonly pending = new PendingRequests<Answer>();

  constructor(
    private readonly socket: WebSocket,
    onEvent: (event: CdpEvent) => void,
  ) {
    socket.on('message', (data: Buffer) => {
      try {
        const message = JSON.parse(data.toString()) as Answer | CdpEvent;
        if ('id' in message) this.pending.receive(message.id, message);
        else onEvent(message);
      } catch {
        socket.terminate();
      }
    });
    socket.once('close', () => this.pending.close());
  }

  async send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const answer = await this.pending.send((id) =>
      this.socket.send(JSON.stringify({ id, method, params, sessionId })),
    );
    if (!answer)
      throw new Failure('browser_disconnected', 'The browser disconnected. List the tabs again.');
    if (answer.error) throw new Failure('browser_error', answer.error.message);
    return answer.result as Result;
  }

  close(): void {
    this.socket.terminate();
  }
}
