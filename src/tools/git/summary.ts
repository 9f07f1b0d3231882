import { formatFacts } from '../../calls/reply.js';
import { enclosingRepository } from '../../platform/git-folders.js';
import { explainError } from '../../platform/system-errors.js';
import type { GuardedPath, PathGuard } from '../../policy/guard.js';
import { Repository } from './repository.js';
import { viewLog, viewStatus } from './views.js';

const CHANGED_FILES = 15;
const COMMITS = 5;

/** The branch, the first changed files and the last commits, for finding one's bearings. */
export async function summarizeGit(
  folder: GuardedPath,
  guard: PathGuard,
  signal: AbortSignal,
): Promise<string> {
  if (!enclosingRepository(folder.absolute)) return 'Not a git repository.';
  try {
    const repository = await Repository.open(folder, guard, signal);
    const view = { repository, paths: [] };
    const [status, log] = await Promise.all([
      viewStatus({ ...view, limit: CHANGED_FILES }),
      viewLog({ ...view, limit: COMMITS }),
    ]);
    const facts = formatFacts({ ...status.facts, next_offset: undefined });
    const text = [facts, status.text, 'Latest commits:', log.text].join('\n');
    return text.replace(/^\[More follows.*$/gm, '[git_inspect shows more.]');
  } catch (error) {
    const failure = explainError(error);
    if (!failure) throw error;
    return `error=${failure.code} ${failure.message}`;
  }
}
