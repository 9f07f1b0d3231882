import type { Call } from '../../calls/tool.js';
import type { Jobs } from '../../jobs/jobs.js';
import { SECOND } from '../../platform/durations.js';
import { Failure } from '../../platform/failure.js';
import { locateGit } from '../../platform/git.js';
import type { RunAsCommand } from './writer.js';

const RESERVE_MS = 3 * SECOND;

/** Git as a job: with the owner's environment, and confined if the workspace is. */
export function gitAsCommand(jobs: Jobs, root: string, call: Call): RunAsCommand {
  return async (args) => {
    const request = {
      grantId: call.caller.grant.id,
      command: [await locateGit(), ...args],
      workdir: call.policy.guard.resolve({ path: root, access: 'write' }),
      label: `git ${args[0]}`,
    };
    const { job, output } = await jobs.run(request, call.deadline - performance.now() - RESERVE_MS);
    if (job.status === 'running') {
      throw new Failure(
        'still_running',
        `${request.label} or one of its hooks is still running. Wait for it with read_job, then check with git_inspect.\n${output.text}`,
        { job_id: job.id },
      );
    }
    if (job.exitCode === 0) return;
    throw new Failure(
      'git_failed',
      `${request.label} or one of its hooks failed.\n${output.text}`,
      {
        job_id: job.id,
        exit_code: job.exitCode ?? undefined,
      },
    );
  };
}
