import type { VNode } from 'preact';
import type { HourOfCalls } from '../../activity.js';
import { count, Empty, exactTime, Panel } from './parts.js';

export function CallsChart({ hours }: { hours: HourOfCalls[] }): VNode {
  const calls = hours.reduce((sum, hour) => sum + hour.calls, 0);
  const failures = hours.reduce((sum, hour) => sum + hour.failures, 0);
  const peak = Math.max(...hours.map((hour) => hour.calls));
  const legend = (
    <span class="legend small">
      <span class="calls">{count(calls, 'call')}</span>
      <span class="failures">{failures.toLocaleString('en')} failed or refused</span>
    </span>
  );
  return (
    <Panel id="calls" title="Last 24 hours" aside={calls > 0 && legend}>
      {calls === 0 ? (
        <Empty title="No calls yet">
          They will show here, hour by hour, once a client is at work.
        </Empty>
      ) : (
        <div class="item chart">
          <span class="muted small">{peak.toLocaleString('en')} an hour</span>
          <svg
            role="img"
            aria-label={`Calls by hour. The busiest hour had ${count(peak, 'call')}.`}
          >
            {hours.map((hour, index) => (
              <Bar hour={hour} peak={peak} left={(index * 100) / hours.length} />
            ))}
          </svg>
          <div class="axis muted small" aria-hidden="true">
            {hours
              .filter((_hour, index) => index % 4 === 0)
              .map(({ startsAt }) => (
                <span>{clockTime(startsAt)}</span>
              ))}
          </div>
        </div>
      )}
    </Panel>
  );
}

function Bar({ hour, peak, left }: { hour: HourOfCalls; peak: number; left: number }): VNode {
  const box = (amount: number): Record<string, string> => {
    // One call in a busy day must still be visible.
    const height = amount === 0 ? 0 : Math.max(1.5, (amount * 100) / peak);
    return { x: `${left + 0.4}%`, width: '3.4%', y: `${100 - height}%`, height: `${height}%` };
  };
  return (
    <g>
      <title>{`${clockTime(hour.startsAt)}: ${count(hour.calls, 'call')}, ${hour.failures} failed or refused`}</title>
      <rect class="calls" rx="2" {...box(hour.calls)} />
      <rect class="failures" rx="2" {...box(hour.failures)} />
    </g>
  );
}

function clockTime(at: number): string {
  return exactTime(at).slice(11, 16);
}
