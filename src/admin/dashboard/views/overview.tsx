import type { VNode } from 'preact';
import type { HealthResult } from '../../../health/registry.js';
import type { WaitingPin } from '../../../oauth/consent/pending.js';
import { printable } from '../../../platform/text.js';
import { callsByHour } from '../../activity.js';
import { readable } from '../../approval-details.js';
import {
  type ConnectionAttempt,
  lastAttempt,
  type Stage,
  STAGES,
} from '../../connection-attempt.js';
import { ApprovalCard } from './approvals.js';
import { CallsChart } from './chart.js';
import type { Page, ViewContext } from './context.js';
import { Badge, count, Panel, Time } from './parts.js';

const MAX_INLINE_ARGUMENTS = 4000;
const MAX_PINS = 10;

const NEXT_STEPS: Record<Stage, string> = {
  discovered: 'A client found Gatehouse, and has not registered. Choose OAuth in its settings.',
  registered: 'The next step is the consent page, which asks for a PIN.',
  consented: 'You agreed, but the client has not fetched its token. If it does not, connect again.',
  'token issued': 'Connected. Ask it to list your files, to see the first call arrive.',
  'first call': 'Connected and working.',
};

export async function overviewView(context: ViewContext): Promise<Page> {
  const { gate, oauth, database, settings } = context;
  // The banner already tells of a pause.
  const health = (await context.recentHealth()).filter(({ name }) => name !== 'pause');
  const approvals = gate.approvals.waiting();
  const pins = oauth.pending.waitingPins().slice(0, MAX_PINS);
  context.journal.flush();
  const body = (
    <>
      {approvals.length + pins.length > 0 && (
        <Panel id="waiting" title="Waiting for you" look="attention">
          {approvals.map((approval) => (
            <ApprovalCard
              approval={approval}
              details={gate.approvals.argumentsOf(approval.id, MAX_INLINE_ARGUMENTS)}
            />
          ))}
          {pins.map((pin) => (
            <Pin {...pin} />
          ))}
        </Panel>
      )}
      <div id="columns" class="columns">
        <Panel id="connection" title="Connection">
          <div class="item">
            <h3>Connector address</h3>
            <div class="copyable">
              <code>{settings.resource}</code>
              <button class="button" data-copy={settings.resource}>
                Copy
              </button>
            </div>
          </div>
          <Attempt attempt={lastAttempt(database)} />
        </Panel>
        <Health results={health} />
      </div>
      <CallsChart hours={callsByHour(database)} />
    </>
  );
  return { title: 'Overview', body };
}

function Pin({ pin, client, request, redirect, expiresAt }: WaitingPin): VNode {
  return (
    <article class="item spread">
      <div class="grow">
        <h3>{printable(client)} wants to connect</h3>
        <span class="muted small">
          Enter this PIN only on a page that you opened, and that shows request{' '}
          <strong>{request}</strong>. It answers to {printable(redirect)} and expires{' '}
          <Time at={expiresAt} />.
        </span>
      </div>
      <span class="pin-code">{pin}</span>
    </article>
  );
}

function Attempt({ attempt }: { attempt: ConnectionAttempt | undefined }): VNode {
  const reached = attempt ? STAGES.indexOf(attempt.reached) : -1;
  return (
    <div class="item">
      <div class="spread">
        <h3>Last connection attempt</h3>
        {attempt && (
          <span class="muted small">
            {attempt.client && `${printable(attempt.client)} · `}
            <Time at={attempt.at} />
          </span>
        )}
      </div>
      <ol class="stages">
        {STAGES.map((stage, index) => (
          <li class={index <= reached ? 'done' : undefined}>
            {stage}
            <span class="unseen">{index <= reached ? ': done' : ': not yet'}</span>
          </li>
        ))}
      </ol>
      {attempt?.problem && <p class="notice error">{printable(attempt.problem)}</p>}
      <p class="muted small">
        {attempt
          ? NEXT_STEPS[attempt.reached]
          : 'None yet. Add the address above as a connector in ChatGPT or another client.'}
      </p>
    </div>
  );
}

function Health({ results }: { results: HealthResult[] }): VNode {
  const withState = (state: HealthResult['state']): HealthResult[] =>
    results.filter((result) => result.state === state);
  const [faults, warnings] = [withState('fault'), withState('warning')];
  let summary = <Badge tone="good">All is well</Badge>;
  if (warnings.length > 0) summary = <Badge tone="warn">{count(warnings.length, 'warning')}</Badge>;
  if (faults.length > 0) summary = <Badge tone="bad">{count(faults.length, 'fault')}</Badge>;
  return (
    <Panel id="health" title="Health" aside={summary}>
      <ul class="checks">
        {[...faults, ...warnings, ...withState('ok')].map(({ name, state, summary: text, fix }) => (
          <li class={state}>
            <span class="unseen">{state}: </span>
            <strong>{printable(name)}:</strong> <span class="muted">{readable(text)}</span>
            {fix && <p class="fix">{readable(fix)}</p>}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
