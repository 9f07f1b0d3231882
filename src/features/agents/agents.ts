import type { Job } from '../../jobs/job-store.js';
import type { Jobs } from '../../jobs/jobs.js';
import type { JobRequest } from '../../jobs/launcher.js';
import { Failure } from '../../lib/failure.js';
import { builtFile } from '../../lib/install.js';
import { shorten } from '../../lib/text.js';
import { expandTilde } from '../../os/user-paths.js';
import type { GuardedPath } from '../../policy/guard.js';
import type { AgentRules } from '../../policy/schema.js';
import { type ApprovalRelay, sendCommand } from './relay.js';
import { EventReader } from './event-reader.js';
import type { AgentTurn, TurnStore } from './turn-store.js';

const INSTALLED_CODEX: AgentRules = { command: 'codex', args: [], env: {} };
const PROMPT_MARK = '{prompt}';

interface Parts {
  jobs: Jobs;
  turns: TurnStore;
  relay: ApprovalRelay;
}

interface AgentJobRequest extends JobRequest {
  command: string[];
}

interface AgentRequest {
  id: string;
  grantId: string;
  prompt: string;
  workdir: GuardedPath;
  configured: Record<string, AgentRules>;
  agent?: string;
  /** The Codex settings, which are given only in a confined workspace. */
  codexConfig?: object;
  /** A job whose thread this turn continues. */
  earlier?: Job;
}

type AgentChoice = Pick<AgentRequest, 'configured' | 'agent' | 'earlier'>;

/** Starts local agents as jobs. */
export class Agents {
  /** The ids of turns whose job has not started yet. */
  private readonly starting = new Set<string>();

  constructor(private readonly parts: Parts) {}

  async start(agentRequest: AgentRequest): Promise<void> {
    const { id, grantId, workdir, prompt } = agentRequest;
    const { name, rules, usesCodexProtocol } = this.choose(agentRequest);
    const command = [rules.command, ...rules.args].map(expandTilde);
    const label = `${name}: ${shorten(prompt, 200)}`;
    // An agent needs its own credentials and service, which Gatehouse's sandbox would hide.
    const request: AgentJobRequest = {
      id,
      grantId,
      workdir,
      command,
      label,
      env: rules.env,
      sandbox: 'outside',
    };
    if (usesCodexProtocol) await this.startTurn(name, request, agentRequest);
    else await this.startPlain(request, prompt);
  }

  choose({ configured, agent, earlier }: AgentChoice): {
    name: string;
    rules: AgentRules;
    usesCodexProtocol: boolean;
  } {
    const name = earlier ? this.turnOf(earlier).agent : (agent ?? 'codex');
    const rules = rulesOf(name, configured);
    return {
      name,
      rules,
      usesCodexProtocol: rules.protocol ? rules.protocol === 'codex' : name === 'codex',
    };
  }

  turnOf(job: Job): AgentTurn {
    const turn = this.parts.turns.find(job.id);
    if (turn) return turn;
    throw new Failure(
      'not_a_turn',
      `${job.id} is not a Codex turn, so it cannot be steered or continued. stop_job ends it.`,
    );
  }

  /** Resumes relaying for the turns that were running when the gateway last stopped. */
  recover(): void {
    const { jobs, turns, relay } = this.parts;
    for (const { jobId } of turns.all()) {
      const job = jobs.find(jobId);
      if (job?.status === 'running') relay.watch(job);
      if (!job) turns.remove(jobId);
    }
  }

  private async startTurn(
    agent: string,
    request: AgentJobRequest,
    { id, prompt, earlier, codexConfig }: AgentRequest,
  ): Promise<void> {
    const { jobs, turns, relay } = this.parts;
    const thread = earlier ? this.turnOf(earlier).thread : id;
    this.requireIdle(thread);
    const threadId = earlier && this.codexThreadOf(earlier);
    turns.add({ jobId: id, thread, agent });
    this.starting.add(id);
    try {
      const bridge = [process.execPath, builtFile('features/agents/bridge/main.js')];
      const command = [...bridge, ...request.command, 'app-server'];
      const job = await jobs.start({ ...request, command, input: 'pipe' });
      relay.watch(job);
      await sendCommand(jobs, job, { type: 'start', prompt, threadId, config: codexConfig });
    } finally {
      this.starting.delete(id);
    }
  }

  private async startPlain(request: AgentJobRequest, prompt: string): Promise<void> {
    const { jobs } = this.parts;
    if (!request.command.some((word) => word.includes(PROMPT_MARK))) {
      await jobs.write(await jobs.start({ ...request, input: 'pipe' }), prompt, true);
      return;
    }
    // A leading space keeps a prompt that starts with a hyphen from being taken for an option.
    const text = prompt.replace(/^-/, ' -');
    const command = request.command.map((word) => word.replaceAll(PROMPT_MARK, () => text));
    await jobs.start({ ...request, command });
  }

  private requireIdle(thread: string): void {
    const { jobs, turns } = this.parts;
    const busy = turns
      .ofThread(thread)
      .find(({ jobId }) => this.starting.has(jobId) || jobs.find(jobId)?.status === 'running');
    if (!busy) return;
    throw new Failure(
      'turn_in_progress',
      'This thread is in the middle of a turn. Steer it, interrupt it, or wait with read_job.',
      { job_id: busy.jobId },
    );
  }

  private codexThreadOf(job: Job): string {
    const events = new EventReader(this.parts.jobs, job.id).read();
    const thread = events.find(({ type }) => type === 'thread');
    if (thread) return thread.id;
    throw new Failure('no_thread', `${job.id} never began a thread. Start without job_id.`);
  }
}

function rulesOf(name: string, configured: Record<string, AgentRules>): AgentRules {
  const agents = new Map(Object.entries({ codex: INSTALLED_CODEX, ...configured }));
  const rules = agents.get(name);
  if (rules) return rules;
  throw new Failure(
    'unknown_agent',
    `There is no agent "${shorten(name, 60)}". The owner has set up: ${[...agents.keys()].join(', ')}.`,
  );
}
