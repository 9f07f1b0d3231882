import { LRUCache } from 'lru-cache';
import type { Log } from '../../journal/log.js';
import type { Facts } from '../../lib/failure.js';
import { explainError } from '../../lib/system-errors.js';
import type { GuardedPath, PathGuard } from '../../policy/guard.js';
import type { Actor } from '../actor.js';
import type { Checkpoints, Taken } from './checkpoints.js';
import { QUIET_MS } from './limits.js';
import { projectOf } from './project.js';

const MAX_PROJECTS = 1000;

interface Activity {
  at: number;
  /** The snapshot that began this run of work. */
  snapshot: Promise<Facts>;
}

export function factsOf({ checkpoint, omits }: Taken): Facts {
  return { checkpoint_id: checkpoint.id, checkpoint_omits: omits || undefined };
}

/** Takes a checkpoint before the first change in a project after a quiet while. */
export class AutomaticCheckpoints {
  private readonly activities = new LRUCache<string, Activity>({ max: MAX_PROJECTS });

  constructor(
    private readonly checkpoints: Checkpoints,
    private readonly log: Log,
  ) {}

  /** Never fails: the change goes ahead, and its reply says that it has no checkpoint. */
  async before(paths: GuardedPath[], actor: Actor & { guard: PathGuard }): Promise<Facts> {
    const roots = new Set(paths.filter(({ access }) => access === 'write').map(projectOf));
    const facts: Facts = {};
    for (const more of await Promise.all([...roots].map((root) => this.beforeWork(root, actor)))) {
      for (const [key, value] of Object.entries(more)) {
        if (value !== undefined) facts[key] = key in facts ? `${facts[key]},${value}` : value;
      }
    }
    return facts;
  }

  private async beforeWork(root: string, actor: Actor & { guard: PathGuard }): Promise<Facts> {
    const at = Date.now();
    const activity = this.activities.get(root);
    if (activity && at - activity.at < QUIET_MS) {
      activity.at = at;
      // A parallel call must not change files under a snapshot that is still being taken.
      await activity.snapshot;
      return {};
    }
    const snapshot = this.checkpoints
      .take(root, actor)
      .then(factsOf, (error: unknown) => this.explain(error));
    this.activities.set(root, { at, snapshot });
    return snapshot;
  }

  private explain(error: unknown): Facts {
    const failure = explainError(error);
    const isSkipped = failure?.code === 'too_slow';
    if (!isSkipped) this.log.error({ err: error }, 'A checkpoint failed');
    return {
      checkpoint: isSkipped ? 'skipped' : 'failed',
      checkpoint_reason: failure?.message ?? 'The owner can see it with "gatehouse logs".',
    };
  }
}
