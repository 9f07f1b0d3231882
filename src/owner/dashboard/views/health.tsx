import type { VNode } from 'preact';
import type { HealthResult } from '../../../health/registry.js';
import { printable } from '../../../lib/text.js';
import { readable } from '../../approval-details.js';
import { Badge, count, Panel } from './parts.js';

/** Lists faults and warnings first, and folds away the checks that passed. */
export function Health({ results }: { results: HealthResult[] }): VNode {
  const withState = (state: HealthResult['state']): HealthResult[] =>
    results.filter((result) => result.state === state);
  const [faults, warnings, passed] = [withState('fault'), withState('warning'), withState('ok')];
  let summary = <Badge tone="good">All is well</Badge>;
  if (warnings.length > 0) summary = <Badge tone="warn">{count(warnings.length, 'warning')}</Badge>;
  if (faults.length > 0) summary = <Badge tone="bad">{count(faults.length, 'fault')}</Badge>;
  return (
    <Panel id="health" title="Health" aside={summary}>
      {passed.length < results.length && (
        <div class="item">
          <Checks results={[...faults, ...warnings]} />
        </div>
      )}
      <details id="passed" class="item more-fields">
        <summary>{count(passed.length, 'check')} passed</summary>
        <Checks results={passed} />
      </details>
    </Panel>
  );
}

function Checks({ results }: { results: HealthResult[] }): VNode {
  return (
    <ul class="checks">
      {results.map(({ name, state, summary, fix }) => (
        <li class={state}>
          <span class="unseen">{state}: </span>
          <strong>{printable(name)}:</strong> <span class="muted">{readable(summary)}</span>
          {fix && <p class="fix">{readable(fix)}</p>}
        </li>
      ))}
    </ul>
  );
}
