import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply } from '../../calls/reply.js';
import { Refusal } from '../../platform/failure.js';
import { newId } from '../../platform/secrets.js';
import { printable } from '../../platform/text.js';
import { firstFiltered, programsOf, type Step } from './programs.js';
import type { Repository } from './repository.js';

/** Runs git as any command would run, and throws if it fails. */
export type RunAsCommand = (args: string[]) => Promise<void>;

/** Changes a repository. The programs that it names run only as a command, or not at all. */
export class Writer {
  private readonly skipped = new Set<string>();
  private needsFilters = false;

  constructor(
    readonly repository: Repository,
    /** Absent unless the grant may run commands. */
    private readonly runAsCommand?: RunAsCommand,
  ) {}

  /** Without its filter a file would be stored or written wrongly, so that cannot be skipped. */
  async checkFilters(names: string[], commit?: string): Promise<void> {
    const filtered = await firstFiltered(this.repository, names, commit);
    if (!filtered) return;
    this.needsFilters = true;
    if (this.runAsCommand) return;
    throw new Refusal(
      'filter_needed',
      `${printable(filtered.name)} needs git's "${filtered.filter}" filter, which runs only for a connection with mcp:shell. Nothing was changed. The owner can do this step, or reconnect and tick it.`,
    );
  }

  async run(step: Step, args: string[]): Promise<void> {
    const programs = programsOf(this.repository, step);
    if (this.runAsCommand && (programs.length > 0 || this.needsFilters)) {
      return this.runAsCommand(args);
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
    const note = 'Hooks and signing run only for a connection with mcp:shell.';
    return {
      ...reply,
      facts: { ...reply.facts, skipped: [...this.skipped].join(',') },
      text: [note, reply.text].filter(Boolean).join('\n'),
    };
  }
}
