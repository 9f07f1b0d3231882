import { type BigIntStats, existsSync, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SECOND } from '../../lib/durations.js';
import { errorCode } from '../../lib/failure.js';
import { stampOf } from '../../lib/file-stamp.js';
import type { PathGuard } from '../../policy/guard.js';
import { contentOf } from '../saved-versions.js';
import type { Content } from '../steps.js';
import { MAX_FILE_BYTES, MAX_PROJECT_BYTES, MAX_PROJECT_FILES, projectTooLarge } from './limits.js';
import type { Lister } from './listing.js';
import type { FileState, ProjectState } from './state.js';

/** File work is synchronous, which is several times faster, so it pauses for other calls. */
const SLICE_MS = 10;
/** Within a tick of the coarsest file clock, a second write would leave the stamp as it is. */
const SETTLING_MS = 2 * SECOND;

const NOTHING = { content: '', size: 0, mode: 0, stamp: '' };

export interface SurveyRequest {
  root: string;
  guard: PathGuard;
  signal: AbortSignal;
  /** Names to look at even if they are ignored now. */
  also?: string[];
}

type Keep = (bytes: Buffer) => Content | Promise<Content>;

/** One look at every file of a project. */
export class Survey {
  private readonly state: ProjectState = new Map();
  private readonly present = new Map<string, BigIntStats>();
  private readonly realFolders = new Map([['', true]]);
  private bytes = 0;
  private sliceEnd = 0;

  constructor(
    private readonly request: SurveyRequest,
    private readonly lister: Lister,
  ) {}

  /** Measures the project first, and then reads only the files that differ from `previous`. */
  async take(previous: ProjectState, keep: Keep = contentOf): Promise<ProjectState> {
    await this.measureFolder('');
    await this.measure(this.request.also ?? []);
    for (const [name, stats] of this.present) {
      if (performance.now() > this.sliceEnd) await this.pause();
      const known = previous.get(name);
      const isKnown = known?.stamp === stampOf(stats);
      this.state.set(name, isKnown ? known : await this.read(name, stats, keep));
    }
    return this.state;
  }

  private async measureFolder(prefix: string): Promise<void> {
    const { names, ignored } = await this.lister.list(this.pathOf(prefix), this.request.signal);
    for (const name of ignored) this.state.set(prefix + name, { kind: 'excluded', ...NOTHING });
    for (const folder of await this.measure(names.map((name) => prefix + name))) {
      const path = this.pathOf(folder);
      if (!this.request.guard.permits(path, 'read')) {
        this.state.set(folder, { kind: 'excluded', ...NOTHING });
      } else if (existsSync(join(path, '.git'))) await this.measureFolder(`${folder}/`);
    }
  }

  /** Notes the files and links among the names, and gives back the folders. */
  private async measure(names: string[]): Promise<string[]> {
    const folders: string[] = [];
    for (const name of names) {
      if (performance.now() > this.sliceEnd) await this.pause();
      const stats = this.present.has(name) ? undefined : this.stat(name);
      if (stats?.isDirectory()) folders.push(name);
      if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
      this.present.set(name, stats);
      if (stats.size <= MAX_FILE_BYTES) this.bytes += Number(stats.size);
      if (this.present.size > MAX_PROJECT_FILES || this.bytes > MAX_PROJECT_BYTES) {
        throw projectTooLarge();
      }
    }
    return folders;
  }

  /** Git's index may name a path whose folder has since become a link to somewhere else. */
  private stat(name: string): BigIntStats | undefined {
    const folder = name.slice(0, Math.max(0, name.lastIndexOf('/')));
    if (!this.realFolders.has(folder)) {
      this.realFolders.set(folder, this.stat(folder)?.isDirectory() === true);
    }
    if (!this.realFolders.get(folder) || /(^|[\\/])\.\.?([\\/]|$)/.test(name)) return undefined;
    try {
      return lstatSync(this.pathOf(name), { bigint: true, throwIfNoEntry: false });
    } catch {
      this.state.set(name, { kind: 'unsaved', ...NOTHING });
      return undefined;
    }
  }

  private async read(name: string, stats: BigIntStats, keep: Keep): Promise<FileState> {
    const path = this.pathOf(name);
    if (!this.request.guard.permits(path, 'read')) return { kind: 'excluded', ...NOTHING };
    if (stats.size > MAX_FILE_BYTES) return { kind: 'unsaved', ...NOTHING };
    let bytes: Buffer;
    try {
      if (stats.isSymbolicLink()) return { ...NOTHING, kind: 'link', content: readlinkSync(path) };
      bytes = readFileSync(path);
    } catch (error) {
      if (!errorCode(error)) throw error;
      return { kind: 'unsaved', ...NOTHING };
    }
    const { hash, size } = await keep(bytes);
    const stamp = Date.now() - Number(stats.ctimeMs) > SETTLING_MS ? stampOf(stats) : '';
    return { kind: 'file', content: hash, size, mode: Number(stats.mode) & 0o7777, stamp };
  }

  private async pause(): Promise<void> {
    await nextTurn(undefined, { signal: this.request.signal });
    this.sliceEnd = performance.now() + SLICE_MS;
  }

  private pathOf(name: string): string {
    return join(this.request.root, name);
  }
}
