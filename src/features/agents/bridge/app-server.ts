import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { PendingRequests } from '../../../lib/pending-requests.js';

export type RequestId = string | number;

interface Message {
  id?: RequestId;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export interface Listener {
  onNotification(method: string, params: unknown): void;
  onRequest(id: RequestId, method: string, params: unknown): void;
}

const METHOD_NOT_FOUND = -32_601;

/** Codex's app-server protocol: JSON-RPC, one message a line, but with no `jsonrpc` member. */
export class AppServer {
  private readonly pending = new PendingRequests<Message>();

  constructor(private readonly input: Writable) {}

  listen(output: Readable, listener: Listener): void {
    createInterface({ input: output }).on('line', (line) => {
      // A wrapper script may print a greeting before Codex starts.
      if (!line.startsWith('{')) return;
      const message = JSON.parse(line) as Message;
      const { id, method, params } = message;
      if (method === undefined) this.pending.receive(id, message);
      else if (id === undefined) listener.onNotification(method, params);
      else listener.onRequest(id, method, params);
    });
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    const { result, error } =
      (await this.pending.send((id) => this.send({ id, method, params }))) ?? {};
    if (error) throw new Error(error.message);
    return result as Result;
  }

  notify(method: string): void {
    this.send({ method });
  }

  respond(id: RequestId, result: object): void {
    this.send({ id, result });
  }

  refuse(id: RequestId, message: string): void {
    this.send({ id, error: { code: METHOD_NOT_FOUND, message } });
  }

  private send(message: object): void {
    this.input.write(`${JSON.stringify(message)}\n`);
  }
}
