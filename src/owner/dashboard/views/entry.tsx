import type { VNode } from 'preact';
import type { JournalRow, Outcome } from '../../../journal/entry.js';
import { printable, shorten } from '../../../lib/text.js';
import { readable } from '../../approval-details.js';
import { Badge, exactTime, type Tone } from './parts.js';

const DAY_AND_MONTH = new Intl.DateTimeFormat('en', { day: 'numeric', month: 'short' });

const TONES: Record<Outcome, Tone> = {
  ok: 'good',
  failed: 'bad',
  refused: 'bad',
  waiting: 'warn',
  running: 'busy',
  unknown: 'warn',
};
const LINKS = {
  change: 'View diff',
  checkpoint: 'View checkpoint',
  job: 'View output',
  task: 'View task',
  approval: 'View approval',
};
/** The arguments that best say what a call was about, best first. */
const SUMMARY_ARGUMENTS = [
  'command',
  'cmd',
  'argv',
  'op',
  'query',
  'path',
  'url',
  'goal',
  'chars',
  'reason',
];

/** One row of the journal, which opens to show all of it. */
export function Entry({ row }: { row: JournalRow }): VNode {
  const given: unknown = JSON.parse(row.arguments ?? 'null');
  const links = Object.entries(LINKS).flatMap(([kind, label]) => {
    const id = new RegExp(`\\b${kind}_id=(${kind}_[\\w-]+)`).exec(row.detail ?? '')?.[1];
    return id ? [{ href: `/dashboard/${kind}s/${id}`, label }] : [];
  });
  return (
    <details id={`entry-${row.id}`} class="entry">
      <summary>
        <span class="muted small clock">{shortTime(row.at)}</span>
        <strong class="clip">{printable(row.tool)}</strong>
        <span class="clip gist">{printable(shorten(summaryOf(row, given), 200))}</span>
        <Result row={row} />
      </summary>
      <div class="entry-body">
        <p class="muted small">
          {exactTime(row.at)}
          {row.client && ` · ${printable(row.client)}`}
          {row.duration_ms !== null && ` · ${row.duration_ms} ms`}
        </p>
        {given !== null && <pre>{readable(JSON.stringify(given, undefined, 2))}</pre>}
        {row.detail && <pre>{readable(row.detail)}</pre>}
        <div class="buttons">
          {links.map(({ href, label }) => (
            <a class="button" href={href}>
              {label}
            </a>
          ))}
        </div>
      </div>
    </details>
  );
}

/** A waiting call's row is never updated, so it is labelled "asked" rather than "waiting". */
export function outcomeLabel(outcome: Outcome): string {
  return outcome === 'waiting' ? 'asked' : outcome;
}

/** The time for today, and the day for anything older. */
function shortTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return isToday ? exactTime(at).slice(11) : DAY_AND_MONTH.format(at);
}

/** Shows a failed command's exit code, since the call's own "ok" would mislead. */
function Result({ row: { outcome, detail } }: { row: JournalRow }): VNode {
  const exitCode = /\bexit_code=([1-9]\d*)/.exec(detail ?? '')?.[1];
  if (outcome === 'ok' && exitCode) return <Badge tone="warn">exit {exitCode}</Badge>;
  return <Badge tone={TONES[outcome]}>{outcomeLabel(outcome)}</Badge>;
}

function summaryOf(row: JournalRow, given: unknown): string {
  const values = new Map(typeof given === 'object' && given ? Object.entries(given) : []);
  const words = SUMMARY_ARGUMENTS.flatMap((name): unknown => values.get(name) ?? []).filter(
    (value) => typeof value === 'string',
  );
  if (words.length > 0) return words.join(' ');
  return (row.kind === 'oauth' ? row.client : undefined) ?? row.detail ?? '';
}
