import { homedir } from 'node:os';
import type { Grants } from '../../grants/grants.js';
import type { Scope } from '../../grants/scopes.js';
import type { Finding, HealthCheck } from '../../health/registry.js';
import type { PolicyFile } from '../../policy/policy-file.js';
import { realPath } from '../../policy/real-path.js';
import type { Jobs } from '../../jobs/jobs.js';
import { isWithin } from '../../sandbox/plan.js';

const SCOPE_REACH: [scope: Scope, name: string, reach: string][] = [
  ['mcp:desktop', 'desktop', 'can open a terminal and type into it'],
  ['mcp:browser', 'browser', 'can reach any site, and act as you in a shared tab'],
  ['mcp:process', 'processes', 'can end your programs and call local servers'],
];

interface CheckParts {
  policy: PolicyFile;
  grants: Grants;
  jobs: Jobs;
}

/** While any workspace is confined: whether that works, and each way around it that is open. */
export function confinementChecks(parts: CheckParts): HealthCheck[] {
  const { policy, grants } = parts;
  const check = (name: string, run: HealthCheck['run']): HealthCheck => ({
    name,
    causes: ['policy'],
    run: () =>
      policy.current().guard.workspaces.some(({ confine }) => confine) ? run() : undefined,
  });

  /** A warning about these things, or nothing if there are none. */
  function warn(things: string[], summary: string, fix: string): Finding | undefined {
    if (things.length === 0) return undefined;
    return { state: 'warning', summary: `${summary}: ${[...new Set(things)].join(', ')}.`, fix };
  }

  const writable = (isConfined: boolean): string[] =>
    policy
      .current()
      .guard.workspaces.filter(
        ({ access, confine }) => access === 'write' && confine === isConfined,
      )
      .map(({ root }) => root);

  return [
    check('confinement', async () => {
      const obstacle = await parts.jobs.sandboxObstacle();
      if (!obstacle)
        return { state: 'ok', summary: 'Commands in confined workspaces are sandboxed.' };
      const summary = `Commands in confined workspaces are refused: ${obstacle.reason}.`;
      return { state: 'fault', summary, fix: obstacle.fix };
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
        writable(true).filter((root) => isWithin(root, realPath(homedir()))),
        'A confined command can add programs that run at sign-in, since this workspace holds your home folder',
        'Confine a project folder instead.',
      ),
    ),
    check('unconfined-jobs', () =>
      warn(
        parts.jobs.running().flatMap(({ id, confined }) => (confined ? [] : id)),
        'These jobs are running unconfined',
        'Stop them on the dashboard.',
      ),
    ),
    check('unconfined-servers', () =>
      warn(
        Object.keys(policy.current().rules.servers),
        'These mounted servers run as you, unconfined',
        'Remove them from policy.yaml, or grant them to no client.',
      ),
    ),
    ...SCOPE_REACH.map(([scope, name, reach]) =>
      check(`unconfined-${name}`, () =>
        warn(
          grants
            .listLive()
            .flatMap((grant) => (grant.scopes.includes(scope) ? grant.clientName : [])),
          `Confinement does not hold ${scope}, with which a client ${reach}. It is granted to`,
          `Take ${scope} from those grants on the dashboard, or revoke them.`,
        ),
      ),
    ),
  ];
}
