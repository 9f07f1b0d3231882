// After an update, the old supervisor talks to the new gateway: only ever add to these.

/** Settings travel as a message, so that no secret shows in the child's environment or arguments. */
export type ToGateway =
  | { type: 'start'; settings: Record<string, string>; registries?: Record<string, string> }
  | { type: 'stop' };

export type FromGateway = { type: 'ready' } | { type: 'failed'; code: string; message: string };
