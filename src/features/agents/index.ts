import type { Feature } from '../feature.js';
import { Agents } from './agents.js';
import { ApprovalRelay } from './relay.js';
import { TurnStore } from './turn-store.js';

export const agentsFeature: Feature = ({
  database,
  gate,
  idempotency,
  jobs,
  lifecycle,
  log,
  settings,
}) => {
  const relay = new ApprovalRelay({ jobs, gate, log });
  const agents = new Agents({ jobs, relay, turns: new TurnStore(database) });
  lifecycle.onStart(() => agents.recover());
  lifecycle.onStop(() => relay.stop());

  return {
    tools: [
      {
        scopes: ['mcp:shell'],
        async load() {
          const { agentRun } = await import('./agent-run.js');
          return [agentRun({ settings, jobs, agents, relay, idempotency })];
        },
      },
    ],
  };
};
