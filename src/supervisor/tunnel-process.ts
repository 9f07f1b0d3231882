import { rmSync } from 'node:fs';
import { z } from 'zod';
import type { Log } from '../journal/log.js';
import type { Redactor } from '../journal/redactor.js';
import { writePrivateFile } from '../os/private-files.js';
import { type Child, startChild } from './child.js';
import type { TunnelLaunch } from './tunnels/provider.js';

const logLineSchema = z.object({
  level: z.string().toLowerCase(),
  message: z.string().optional(),
  msg: z.string().optional(),
  error: z.string().optional(),
});

/** One run of a tunnel program. */
export class TunnelProcess {
  readonly child: Child;
  private lastError?: string;

  constructor(
    readonly launch: TunnelLaunch,
    private readonly log: Log,
    private readonly redactor: Redactor,
  ) {
    for (const [path, content] of Object.entries(launch.privateFiles)) {
      writePrivateFile(path, content);
    }
    const { file, args, env } = launch;
    this.child = startChild(file, args, { env, onLine: (line) => this.record(line) });
  }

  /** The last error that the program logged, as a sentence to append to a message. */
  get lastErrorNote(): string {
    return this.lastError ? ` It said: ${this.redactor.summarizeText(this.lastError, 300)}` : '';
  }

  /** Requests in flight get this long to finish. */
  async stop(graceMs: number): Promise<void> {
    this.child.process.kill('SIGTERM');
    await this.child.endWithin(graceMs);
    for (const path of Object.keys(this.launch.privateFiles)) rmSync(path, { force: true });
  }

  private record(line: string): void {
    if (!line.trim()) return;
    const { level, message, msg, error } = parseLine(line);
    const text = [message ?? msg, error].filter(Boolean).join(': ');
    const isError = level === 'error' || level === 'fatal';
    if (isError) this.lastError = text;
    this.log[isError || level === 'warn' ? 'warn' : 'info']({ from: 'tunnel' }, text);
  }
}

function parseLine(line: string): z.output<typeof logLineSchema> {
  try {
    return logLineSchema.parse(JSON.parse(line));
  } catch {
    // Usage errors and panics come as plain text.
    return { level: 'error', message: line };
  }
}
