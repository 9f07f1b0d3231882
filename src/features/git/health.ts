import type { HealthCheck } from '../../health/registry.js';
import { locateGit } from '../../git/safe-git.js';

export const gitCheck: HealthCheck = {
  name: 'git',
  run: () =>
    locateGit().then(
      (path) => ({ state: 'ok', summary: `git is at ${path}.` }),
      () => ({
        state: 'warning',
        summary: 'git was not found, so there are no git tools.',
        fix: 'Install git 2.31 or newer, then run "gatehouse restart".',
      }),
    ),
};
