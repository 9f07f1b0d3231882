import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Reply } from '../../lib/reply.js';
import { Refusal } from '../../lib/failure.js';
import { newId } from '../../lib/secrets.js';
import { printable } from '../../lib/text.js';
import type { GitAsCommand } from './as-command.js';
import {
  firstFiltered,
  globalFilterRules,
  hookFilesOf,
  programsOf,
  type Step,
} from './programs.js';
import type { Repository } from '../../git/repository.js';

const OPEN_IT = 'The owner can add their folder to confinement.read in policy.yaml';

/** Changes a repository. The programs that it names run only as a command, or not at all. */
export class Writer {
  private readonly skipped = new Set<string>();
  private needsFilters = false;

  constructor(
    readonly repository: Repository,
    /** Absent unless the grant may run commands. */
    private readonly command?: GitAsCommand,
  ) {}

  /** Without its filter a file would be stored or written wrongly, so that cannot be skipped. */
  async checkFilters(names: string[], commit?: string): Promise<void> {
    const filtered = await firstFiltered(this.repository, names, commit);
    if (!filtered) return;
    this.needsFilters = true;
    const refuse = (obstacle: string): Refusal =>
      new Refusal(
        'filter_needed',
        `${printable(filtered.name)} needs git's "${filtered.filter}" filter, ${obstacle}. Nothing was changed.`,
      );
    if (!this.command) {
      throw refuse(
        'which runs only with mcp:shell. The owner can do this step, or reconnect and tick it',
      );
    }
    await this.command.permit([`the ${printable(filtered.filter)} filter`]);
    const [hidden] = await this.command.outOfReach(globalFilterRules(this.repository));
    if (hidden) throw refuse(`but confinement hides the rules in ${hidden}. ${OPEN_IT}`);
  }

  /** Settles whether a step's programs may run. A step that follows another calls it ahead. */
  async permit(step: Step): Promise<void> {
    const programs = programsOf(this.repository, step);
    if (programs.length > 0) await this.command?.permit(programs);
  }

  async run(step: Step, args: string[]): Promise<void> {
    await this.permit(step);
    const programs = programsOf(this.repository, step);
    if (this.command && (programs.length > 0 || this.needsFilters)) {
      const hidden = await this.command.outOfReach(hookFilesOf(this.repository, step));
      for (const file of hidden) this.skipped.add(basename(file));
      return this.command.run(args);
    }
    for (const program of programs) this.skipped.add(program);
    await this.repository.git.text(args);
  }

  /** Through a file, since a command line has too little room on Windows. */
  async runOnPaths(step: Step, args: string[], pathspecs: string[]): Promise<void> {
    const file = join(this.repository.gitFolder, newId('gatehouse-paths'));
    writeFileSync(file, pathspecs.join('\0'), { flag: 'wx' });
    try {
      await this.run(step, [...args, `--pathspec-from-file=${file}`, '--pathspec-file-nul']);
    } finally {
      rmSync(file, { force: true });
    }
  }

  /** The reply, with what was skipped on the way to it. */
  withSkipped(reply: Reply): Reply {
    if (this.skipped.size === 0) return reply;
    const note = this.command
      ? `Confinement hides the skipped hooks. ${OPEN_IT}.`
      : 'Hooks and signing run only for a connection with mcp:shell.';
    return {
      ...reply,
      facts: { ...reply.facts, skipped: [...this.skipped].join(',') },
      text: [note, reply.text].filter(Boolean).join('\n'),
    };
  }
}
