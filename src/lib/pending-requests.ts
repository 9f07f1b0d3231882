/** Matches the responses on one connection to their requests by id, whatever the wire format. */
export class PendingRequests<Response> {
  private readonly waiting = new Map<unknown, (response?: Response) => void>();
  private lastId = 0;
  private isClosed = false;

  /** Resolves to undefined if the connection closes, or `timeoutMs` passes, before the response. */
  send(write: (id: number) => void, timeoutMs?: number): Promise<Response | undefined> {
    return new Promise((resolve) => {
      if (this.isClosed) return resolve(undefined);
      const id = ++this.lastId;
      write(id);
      const timer = timeoutMs === undefined ? undefined : setTimeout(() => settle(), timeoutMs);
      const settle = (response?: Response): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        resolve(response);
      };
      this.waiting.set(id, settle);
    });
  }

  /** A response that nothing waits for is dropped. */
  receive(id: unknown, response: Response): void {
    this.waiting.get(id)?.(response);
  }

  close(): void {
    this.isClosed = true;
    for (const settle of this.waiting.values()) settle();
  }
}
