import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { printable } from '../../lib/text.js';
import type { PathGuard } from '../../policy/guard.js';
import { fold } from '../../workspace/disk.js';
import type { Draft } from '../draft.js';
import { type FileState, isSame, isSaved, type ProjectState, withFolders } from './state.js';

const MAX_LISTED = 200;

interface Difference {
  name: string;
  /** Undefined if the file was not there at the checkpoint. */
  wanted?: FileState;
  present?: FileState;
}

/** The way from a project's present state back to a checkpoint's. */
export class Restoration {
  private readonly differences: Difference[];
  private readonly withheld: number;

  constructor(
    private readonly root: string,
    private readonly guard: PathGuard,
    private readonly wanted: ProjectState,
    present: ProjectState,
  ) {
    const all = compare(wanted, present);
    this.differences = all.filter(({ name }) => guard.permits(join(root, name), 'write'));
    this.withheld = all.length - this.differences.length;
  }

  /** One line a file, marked as git does. */
  describe(): string {
    const { differences, withheld } = this;
    const lines = differences
      .slice(0, MAX_LISTED)
      .map((difference) => `${letterOf(difference)} ${this.show(difference.name)}`);
    if (lines.length === 0) lines.push('No file differs from the checkpoint.');
    if (differences.length > MAX_LISTED)
      lines.push(`[and ${differences.length - MAX_LISTED} more]`);
    if (withheld > 0) lines.push(`[Left as they are: ${withheld} denied or read-only files.]`);

    const unsaved = [...this.wanted]
      .filter(
        ([name, { kind }]) =>
          kind === 'unsaved' && this.guard.permits(join(this.root, name), 'read'),
      )
      .map(([name]) => this.show(name));
    if (unsaved.length > 0) {
      lines.push(`[Too large or unreadable then, so not restored: ${unsaved.join(', ')}]`);
    }
    return lines.join('\n');
  }

  /** Removals come first, since a file may have to take the place of a folder or a link. */
  async plan(draft: Draft): Promise<void> {
    for (const { name, wanted, present } of this.differences) {
      const isRewritten = wanted?.kind === 'file' && present?.kind !== 'link';
      if (present && !isRewritten) await draft.remove(join(this.root, name));
    }
    await this.removeEmptiedFolders(draft);
    for (const { name, wanted } of this.differences) {
      const path = join(this.root, name);
      if (wanted?.kind === 'file') {
        const content = { hash: wanted.content, size: wanted.size };
        await draft.put(path, { kind: 'file', content, mode: wanted.mode });
      }
      if (wanted?.kind === 'link') {
        const toFolder = isFolder(resolve(dirname(path), wanted.content));
        await draft.put(path, { kind: 'link', target: wanted.content, toFolder });
      }
    }
  }

  private async removeEmptiedFolders(draft: Draft): Promise<void> {
    const needed = new Set([...this.wanted.keys()].flatMap((name) => withFolders(name).slice(1)));
    const touched = new Set(this.differences.flatMap(({ name }) => withFolders(name)));
    const deepestFirst = [...touched]
      .filter((name) => !needed.has(name))
      .sort()
      .reverse();
    for (const name of deepestFirst) {
      const path = join(this.root, name);
      if ((await draft.tree.look(path)).kind !== 'folder') continue;
      if (this.guard.workspaces.some(({ root }) => root === path)) continue;
      if ((await draft.tree.list(path)).length === 0) await draft.remove(path);
    }
  }

  private show(name: string): string {
    return printable(this.guard.show(join(this.root, name)));
  }
}

function compare(wanted: ProjectState, present: ProjectState): Difference[] {
  const differences: Difference[] = [];
  for (const [name, file] of wanted) {
    const now = present.get(name);
    if (isSaved(file) && !isSame(file, now)) differences.push({ name, wanted: file, present: now });
  }

  const known = new Set([...wanted.keys()].map(fold));
  const wasLeftOut = (name: string): boolean => {
    const file = wanted.get(name);
    return file !== undefined && !isSaved(file);
  };
  for (const [name, file] of present) {
    // What was ignored then is no new file, even if the rule that ignored it has since gone.
    const isNew = !known.has(fold(name)) && !withFolders(name).some(wasLeftOut);
    if (isNew && file.kind !== 'excluded') differences.push({ name, present: file });
  }
  return differences.sort((left, right) => (left.name < right.name ? -1 : 1));
}

function letterOf({ wanted, present }: Difference): string {
  if (!wanted) return 'D';
  return present ? 'M' : 'A';
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
