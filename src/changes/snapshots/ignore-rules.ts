import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { gitFolderOf } from '../../git/folders.js';
import { SafeGit } from '../../git/safe-git.js';
import { SECOND } from '../../lib/durations.js';
import { expandTilde } from '../../os/user-paths.js';
import { MEGABYTE } from '../limits.js';
import { withFolders } from './state.js';

/** Ignored even where no file says so. */
const USUALLY_IGNORED = ['node_modules/', '.venv/', '__pycache__/'];
const GIT_TIME_MS = 10 * SECOND;
/** The library remembers every answer, so a matcher is replaced before it grows large. */
const ANSWERS_PER_MATCHER = 2000;

/** The patterns of one ignore file, which override those of the folders above it. */
export class IgnoreRules {
  private matcher?: Ignore;
  private answers = 0;

  private constructor(
    /** The name of the folder that the patterns start from, with its slash. */
    private readonly prefix: string,
    private readonly patterns: string,
    private readonly outer?: IgnoreRules,
    /** Files that git tracks although a pattern matches them, and their folders. */
    private readonly tracked: Set<string> = outer?.tracked ?? new Set(),
  ) {}

  static readonly USUAL: IgnoreRules = new IgnoreRules('', USUALLY_IGNORED.join('\n'));

  /** What a repository ignores before any `.gitignore`. A damaged one ignores only the usual. */
  static async ofRepository(root: string, prefix: string): Promise<IgnoreRules> {
    const patterns = [...USUALLY_IGNORED];
    const tracked = new Set<string>();
    try {
      const place = { root, gitFolder: gitFolderOf(root) };
      const git = await SafeGit.open(place, AbortSignal.timeout(GIT_TIME_MS));
      const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
      const owners = resolve(root, expandTilde(git.config.get('core.excludesfile') ?? usual));
      const excludes = USUALLY_IGNORED.map((pattern) => `--exclude=${pattern}`);
      const args = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard', ...excludes];
      for (const name of await git.list(args)) {
        for (const one of withFolders(prefix + name)) tracked.add(one);
      }
      patterns.push(readPatterns(owners), readPatterns(join(git.commonFolder, 'info/exclude')));
    } catch {
      // If git fails, fewer files count as ignored, so more is saved.
    }
    return new IgnoreRules(prefix, patterns.join('\n'), undefined, tracked);
  }

  /** Adds a folder's `.gitignore`. Returns `known` if the patterns have not changed. */
  within(folder: string, prefix: string, known: IgnoreRules | undefined): IgnoreRules {
    const patterns = readPatterns(join(folder, '.gitignore'));
    if (!patterns) return this;
    const isSame = known?.outer === this && known.patterns === patterns;
    return isSame ? known : new IgnoreRules(prefix, patterns, this);
  }

  ignores(name: string, isFolder: boolean): boolean {
    if (this.tracked.has(name)) return false;
    if (!this.matcher || ++this.answers % ANSWERS_PER_MATCHER === 0) {
      this.matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(this.patterns);
    }
    const asked = name.slice(this.prefix.length) + (isFolder ? '/' : '');
    const { ignored, unignored } = this.matcher.test(asked);
    return ignored || (!unignored && this.outer?.ignores(name, isFolder) === true);
  }
}

function readPatterns(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MEGABYTE ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}
