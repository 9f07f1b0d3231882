import { Agents } from '../../tools/agents/agents.js';
import { ApprovalRelay } from '../../tools/agents/relay.js';
import { TurnStore } from '../../tools/agents/turn-store.js';
import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export function addAgents(core: Core, jobs: JobsFeature): void {
  const { repeats, lifecycle } = core;
  const relay = new ApprovalRelay({ ...core, jobs });
  const agents = new Agents({ jobs, relay, turns: new TurnStore(core.database) });
  core.toolbox.addOnFirstUse(['mcp:shell'], async () => {
    const { agentRun } = await import('../../tools/agents/agent-run.js');
    const { jobReply } = await import('../../tools/commands/job-reply.js');
    core.toolbox.add(
      agentRun({ jobs, agents, relay, repeats, describe: (job) => jobReply(jobs, job) }),
    );
  });
  lifecycle.onStart(() => agents.recover());
  lifecycle.onStop(() => relay.stop());
}
