import type { Database } from '../../store/database.js';

export interface AgentTurn {
  jobId: string;
  /** The job of the thread's first turn. */
  thread: string;
  agent: string;
}

const SELECT = 'SELECT job_id AS jobId, thread, agent FROM agent_turns';

/** Records which jobs are Codex turns, and the thread that each belongs to. */
export class TurnStore {
  constructor(private readonly database: Database) {}

  add(turn: AgentTurn): void {
    this.database.run('INSERT INTO agent_turns VALUES (@jobId, @thread, @agent)', turn);
  }

  find(jobId: string): AgentTurn | undefined {
    return this.database.get(`${SELECT} WHERE job_id = ?`, jobId);
  }

  ofThread(thread: string): AgentTurn[] {
    return this.database.all(`${SELECT} WHERE thread = ?`, thread);
  }

  all(): AgentTurn[] {
    return this.database.all(SELECT);
  }

  remove(jobId: string): void {
    this.database.run('DELETE FROM agent_turns WHERE job_id = ?', jobId);
  }
}
