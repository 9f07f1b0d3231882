import { formatFacts } from '../lib/reply.js';
import { enclosingRepository } from './folders.js';
import { explainError } from '../lib/system-errors.js';
import type { GuardedPath, PathGuard } from '../policy/guard.js';
import { Repository } from './repository.js';
import { readInTime, viewLog, viewStatus } from './views.js';

const CHANGED_FILES = 15;
const COMMITS = 5;

/** Summarizes a repository: its branch, the first changed files and the latest commits. */
export async function summarizeGit(
  folder: GuardedPath,
  guard: PathGuard,
  timeoutMs: number,
): Promise<string> {
  if (!enclosingRepository(folder.absolute)) return 'Not a git repository.';
  try {
    const [status, log] = await readInTime(timeoutMs, async (signal) => {
      const repository = await Repository.open(folder, guard, signal);
      const view = { repository, paths: [], more: 'git_inspect shows more.' };
      return Promise.all([
        viewStatus({ ...view, limit: CHANGED_FILES }),
        viewLog({ ...view, limit: COMMITS }),
      ]);
    });
    const facts = formatFacts({ ...status.facts, next_offset: undefined });
    return [facts, status.text, 'Latest commits:', log.text].join('\n');
  } catch (error) {
    const failure = explainError(error);
    if (!failure) throw error;
    return `error=${failure.code} ${failure.message}`;
  }
}
