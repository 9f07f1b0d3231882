import type { VNode } from 'preact';
import { printable } from '../lib/text.js';
import type { Approval } from '../approvals/store.js';

export const STATE_SENTENCES: Record<Approval['state'], string> = {
  waiting: 'Waiting for your decision.',
  approved: 'Approved. It runs once, when the client repeats the call.',
  used: 'Approved, and it has run.',
  denied: 'Denied. It will not run.',
  expired: 'Expired. If the client repeats the call, it will ask again.',
};

/** Escapes characters that could hide or reorder text, but keeps line breaks and tabs. */
export function readable(text: string): string {
  return text.replace(/[^\n\t]+/g, printable);
}

/** An argument's label. The client's reason is marked, so it cannot pass for Gatehouse's. */
export function labelOf(argument: string, tool: string): string {
  const isClaim = argument === (tool === 'request_access' ? 'reason' : 'justification');
  return isClaim ? 'the client claims' : argument;
}

interface DetailsProps {
  approval: Approval;
  details: Record<string, unknown>;
}

/** Exactly what would run: every argument in full, and where its paths really lead. */
export function ApprovalDetails({ approval, details }: DetailsProps): VNode {
  const rows = Object.entries(details).map(([name, value]) => [
    labelOf(name, approval.tool),
    typeof value === 'string' ? value : JSON.stringify(value, undefined, 2),
  ]);
  if (approval.origin === 'step') rows.push(['covers', 'Every step, risky or not.']);
  if (approval.paths.length > 0) rows.push(['real path', approval.paths.map(printable).join('\n')]);
  return (
    <dl class="details exact">
      {rows.map(([name = '', value = '']) => (
        <>
          <dt>{printable(name)}</dt>
          <dd>
            <pre>{readable(value)}</pre>
          </dd>
        </>
      ))}
    </dl>
  );
}
