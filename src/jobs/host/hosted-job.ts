import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { JOB_MARKER } from '../../os/environment.js';
import { errorCode, Failure, messageOf } from '../../lib/failure.js';
import { builtFile } from '../../lib/install.js';
import { JobObject } from '../../os/job-objects.js';
import { endTree, MarkedTree, type ProcessTree } from '../../os/process-tree.js';
import type { JobPlaces } from '../places.js';
import { type Ending, type JobSpec, markerOf } from '../protocol.js';
import { LogWriter } from './log-writer.js';
import { startProgram as startPiped } from './piped-program.js';
import type { Program } from './program.js';

/** How long the last output may take, when a child keeps the pipe open after the command ends. */
const DRAIN_MS = 250;

/** One job inside the host: its processes, its log and its ending. */
export class HostedJob {
  readonly tree: ProcessTree;
  readonly program: Promise<Program>;
  /** Null if the command could not be started. */
  readonly ending: Promise<Ending | null>;
  hasEnded = false;
  private readonly log: LogWriter;
  private cause: Ending['status'] = 'exited';

  constructor(
    readonly spec: JobSpec,
    hostId: string,
    private readonly places: JobPlaces,
  ) {
    const marker = markerOf(spec.id, hostId);
    // An interactive shell ignores SIGTERM, but ends when its terminal hangs up.
    const hangUp: NodeJS.Signals[] = spec.input === 'terminal' ? ['SIGHUP'] : [];
    this.tree =
      process.platform === 'win32'
        ? new JobObject(marker)
        : new MarkedTree((found) => found === marker, ['SIGTERM', ...hangUp]);
    mkdirSync(places.folder(spec.id), { recursive: true, mode: 0o700 });
    this.log = new LogWriter(places.folder(spec.id));
    this.program = this.launch(marker);
    this.ending = this.program
      .then((program) => this.watch(program))
      .catch(() => null)
      .finally(() => (this.hasEnded = true));
  }

  /** Ends the whole tree. False if nothing was running. */
  async stop(cause: Ending['status']): Promise<boolean> {
    const program = await this.program.catch(() => undefined);
    if (!program || (this.hasEnded && (await this.tree.members()).length === 0)) return false;
    if (this.cause === 'exited') this.cause = cause;
    // On Windows the first process may not have joined the tree yet.
    do await endTree(this.tree);
    while (!(await Promise.race([this.ending.then(() => true), sleep(DRAIN_MS, false)])));
    return true;
  }

  private async launch(marker: string): Promise<Program> {
    const { spec } = this;
    const launcher =
      process.platform === 'win32'
        ? [process.execPath, builtFile('jobs/host/windows-launcher.js')]
        : [];
    try {
      const start =
        spec.input === 'terminal'
          ? (await import('./terminal-program.js')).startProgram
          : startPiped;
      return await start(
        { ...spec, argv: [...launcher, ...spec.argv], env: { ...spec.env, [JOB_MARKER]: marker } },
        (bytes) => this.log.write(bytes),
      );
    } catch (error) {
      const advice =
        errorCode(error) === 'E2BIG'
          ? 'With its env it is too long for the system: put the long text in a file.'
          : 'Check the program and its arguments.';
      throw new Failure(
        'not_started',
        `The command could not be started (${messageOf(error)}). ${advice}`,
      );
    }
  }

  private async watch(program: Program): Promise<Ending> {
    const { timeoutMs, id } = this.spec;
    this.tree.setLeader?.(program.pid);
    void program.drained.then(() => this.log.close());
    const expire = (): void => void this.stop('timed_out').catch(console.error);
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);

    const exit = await program.exited;
    const status = this.cause;
    this.tree.setLeader?.();
    clearTimeout(timer);
    await Promise.race([program.drained, sleep(DRAIN_MS)]);

    const lostBytes = this.log.lostBytes || undefined;
    const ending: Ending = { status, ...exit, endedAt: Date.now(), lostBytes };
    try {
      writeFileSync(this.places.endingFile(id), JSON.stringify(ending));
    } catch (error) {
      // A gateway that is waiting still gets the ending.
      console.error(error);
    }
    return ending;
  }
}
