import type { Call } from '../../calls/tool.js';
import type { Jobs } from '../../jobs/jobs.js';
import { SECOND } from '../../platform/durations.js';
import { Failure } from '../../platform/failure.js';
import { asEnvironment, locateGit } from '../../platform/git.js';
import type { Repository } from './repository.js';
import type { RunAsCommand } from './writer.js';

const RESERVE_MS = 3 * SECOND;
/** A confined git gets few of the owner's settings, and without these would silently do less. */
const PROGRAM_SETTINGS =
  /^(core\.(hookspath|attributesfile)$|commit\.gpgsign$|user\.signingkey$|(gpg|filter|hook)\.)/;

/** Git as a job: with the owner's environment, and confined if the workspace is. */
export function gitAsCommand(jobs: Jobs, { root, git }: Repository, call: Call): RunAsCommand {
  return async (args) => {
    const workdir = call.policy.guard.resolve({ path: root, access: 'write' });
    const settings = [...git.config].filter(([key]) => PROGRAM_SETTINGS.test(key));
    const request = {
      grantId: call.caller.grant.id,
      command: [await locateGit(), ...args],
      workdir,
      env: workdir.workspace.confine ? asEnvironment(settings) : undefined,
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
