/**
 * The messages between the gateway and a bridge. Commands go to the job's input as JSON lines.
 * Events are lines of the job's output, so a restarted gateway can read them again. Codex's own
 * text is indented there, and so cannot pass for an event.
 */
export type BridgeCommand =
  | { type: 'start'; prompt: string; threadId?: string; config?: object }
  | { type: 'steer'; id: string; prompt: string }
  | { type: 'interrupt' }
  | { type: 'asked'; approvalId: string; link: string }
  | { type: 'answer'; request: string; isApproved: boolean };

export type BridgeEvent =
  | { type: 'thread'; id: string }
  | { type: 'request'; id: string; details: Record<string, unknown> }
  | { type: 'answered'; id: string; answer: 'approved' | 'declined' | 'withdrawn' }
  | { type: 'steered'; id: string; error?: string };

/** The name of the permission profile in a start command's `config`. */
export const CODEX_PROFILE = 'gatehouse';

/** An event must fit in one read of the job's log. */
export const MAX_EVENT_BYTES = 200_000;

export function formatEvent({ type, ...rest }: BridgeEvent): string {
  return `@${type} ${JSON.stringify(rest)}`;
}

export function parseEvent(line: string): BridgeEvent | undefined {
  const [, type, json] = /^@(thread|request|answered|steered) (\{.*\})$/s.exec(line) ?? [];
  return json === undefined ? undefined : ({ type, ...JSON.parse(json) } as BridgeEvent);
}
