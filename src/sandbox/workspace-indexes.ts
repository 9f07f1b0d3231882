import { homedir } from 'node:os';
import { LRUCache } from 'lru-cache';
import { ownTemporaryRoot } from '../os/own-temporary.js';
import { isAutostartFile } from '../policy/autostart-files.js';
import { PathGuard } from '../policy/guard.js';
import type { PolicyFile } from '../policy/policy-file.js';
import { realPath } from '../policy/real-path.js';
import type { WorkspaceRules } from '../policy/schema.js';
import { toolchains } from './home-folder.js';
import { isWithin } from './access.js';
import { withSubmodules } from './submodules.js';
import { type Findings, type Classifier, type Kind, WorkspaceIndex } from './workspace-index.js';

const MAX_INDEXES = 64;
/** Lets the guard judge a folder that the owner allowed outside every workspace. */
const EVERYWHERE: WorkspaceRules = { path: '/', access: 'write', deny: [], allow: [] };

interface Guards {
  policyGuard: PathGuard;
  patterns: string;
  whole: PathGuard;
}

/** An index for each folder that commands use, kept for as long as the policy's patterns hold. */
export class WorkspaceIndexes {
  private readonly indexes = new LRUCache<string, WorkspaceIndex>({
    max: MAX_INDEXES,
    dispose: (index) => void index.close(),
  });
  private known?: Guards;

  constructor(private readonly policy: PolicyFile) {}

  /** Knows the secrets everywhere on the disk, and not just in the workspaces. */
  guard(): PathGuard {
    return this.guards().whole;
  }

  async find(folders: string[], scratchRoot: string): Promise<Findings> {
    const all: Findings = { secret: [], autostart: [], git: [], head: [], unlistable: [] };
    for (const folder of folders) {
      const guard = this.guard();
      const index =
        this.indexes.get(folder) ??
        new WorkspaceIndex(folder, classifierFor(folder, guard, scratchRoot));
      this.indexes.set(folder, index);
      const found = await index.current();
      for (const kind of Object.keys(all) as Kind[]) {
        all[kind] = [...new Set([...all[kind], ...found[kind]])];
      }
    }
    return { ...all, git: await withSubmodules(all.git) };
  }

  close(): void {
    this.indexes.clear();
  }

  private guards(): Guards {
    const { guard } = this.policy.current();
    if (this.known?.policyGuard === guard) return this.known;
    const workspaces = guard.workspaces.map((one) => ({ ...one, path: one.root }));
    const patterns = JSON.stringify(workspaces.map(({ root, deny, allow }) => [root, deny, allow]));
    if (patterns !== this.known?.patterns) this.indexes.clear();
    const whole = new PathGuard([...workspaces, EVERYWHERE], guard.ownPaths);
    this.known = { policyGuard: guard, patterns, whole };
    return this.known;
  }
}

function classifierFor(root: string, guard: PathGuard, scratchRoot: string): Classifier {
  const home = realPath(homedir());
  // Toolchains are read-only there, and full of files that look like secrets.
  const programs = isWithin(root, home) ? toolchains() : [];
  const skipped = new Set([...guard.ownPaths, scratchRoot, ownTemporaryRoot(), ...programs]);
  return (path) => {
    if (skipped.has(path)) return 'skipped';
    if (!guard.permits(path, 'read')) return 'secret';
    const isSystems = path.startsWith(`${home}/.`) || /^(\/private)?\/etc\//.test(path);
    return isSystems && isAutostartFile(path) ? 'autostart' : undefined;
  };
}
