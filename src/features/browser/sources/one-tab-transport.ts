import type { ConnectOverCDPTransport } from 'playwright-core';
import { messageOf } from '../../../lib/failure.js';
import type { CdpEvent } from './cdp-connection.js';

const TAB_SESSION = 'tab';

interface Command {
  id: number;
  method: string;
  params?: object;
  sessionId?: string;
}

export interface TabFacts {
  userAgent: string;
  targetInfo: object;
}

type Forward = (method: string, params?: object, sessionId?: string) => Promise<unknown>;

/** Shows Playwright a browser that holds a single tab, so that it cannot see or touch another. */
export class OneTabTransport implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: () => void;

  constructor(
    private readonly facts: TabFacts,
    private readonly forward: Forward,
  ) {}

  send(message: object): void {
    const { id, method, params, sessionId } = message as Command;
    const answer = sessionId
      ? this.forward(method, params, sessionId === TAB_SESSION ? undefined : sessionId)
      : this.answerAsBrowser(method);
    answer.then(
      (result) => this.onmessage?.({ id, sessionId, result: result ?? {} }),
      (error: unknown) => this.onmessage?.({ id, sessionId, error: { message: messageOf(error) } }),
    );
  }

  deliver(event: CdpEvent): void {
    this.onmessage?.({ ...event, sessionId: event.sessionId ?? TAB_SESSION });
  }

  close(): void {
    this.onclose?.();
  }

  private async answerAsBrowser(method: string): Promise<object> {
    const { userAgent, targetInfo } = this.facts;
    switch (method) {
      case 'Browser.getVersion':
        return { product: /Chrome\/[\d.]+/.exec(userAgent)?.[0] ?? '', revision: '', userAgent };
      case 'Target.getTargetInfo':
        return { targetInfo };
      case 'Target.setAutoAttach':
        this.onmessage?.({
          method: 'Target.attachedToTarget',
          params: { sessionId: TAB_SESSION, targetInfo, waitingForDebugger: false },
        });
        return {};
      default:
        throw new Error(`${method} is not available in the owner's browser.`);
    }
  }
}
