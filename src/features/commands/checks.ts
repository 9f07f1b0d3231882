import { homedir } from 'node:os';
import { type Finding, type HealthCheck, ok, warning } from '../../health/registry.js';
import type { Jobs } from '../../jobs/jobs.js';
import type { PolicyFile } from '../../policy/policy-file.js';
import { realPath } from '../../policy/real-path.js';
import { isInside } from '../../workspace/disk.js';

/** Checks that the sandbox works and the policy does not weaken it, if any workspace uses it. */
export function confinementChecks({
  policy,
  jobs,
}: {
  policy: PolicyFile;
  jobs: Jobs;
}): HealthCheck[] {
  const writable = (isConfined: boolean): string[] =>
    policy
      .current()
      .guard.workspaces.filter(
        ({ access, confine }) => access === 'write' && confine === isConfined,
      )
      .map(({ root }) => root);

  const check = (name: string, run: HealthCheck['run']): HealthCheck => ({
    name,
    causes: ['policy'],
    run: (request) => (writable(true).length > 0 ? run(request) : undefined),
  });

  /** A warning about these folders, or nothing if there are none. */
  function warn(folders: string[], summary: string, fix: string): Finding | undefined {
    return folders.length > 0 ? warning(`${summary}: ${folders.join(', ')}.`, fix) : undefined;
  }

  return [
    check('confinement', async (request) => {
      const obstacle = await jobs.sandboxObstacle(request?.isFull);
      if (!obstacle) return ok('Commands run in a sandbox that passed its self-test.');
      const summary = `Every command asks for your approval, because there is no sandbox: ${obstacle.reason}.`;
      return warning(summary, obstacle.fix);
    }),
    check('unconfined-workspaces', () =>
      warn(
        writable(false),
        'A command started in these workspaces is not confined, and can reach all that you can',
        'Give each confine: true or access: read in policy.yaml.',
      ),
    ),
    check('confined-home', () =>
      warn(
        writable(true).filter((root) => isInside(root, realPath(homedir()))),
        'A confined command can add programs that run at login, since this workspace holds your home folder',
        'Confine a project folder instead.',
      ),
    ),
  ];
}
