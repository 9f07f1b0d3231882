import { isUtf8 } from 'node:buffer';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../lib/failure.js';
import { fold } from '../workspace/disk.js';
import { inBatches } from './batches.js';
import { type Item, itemOnDisk } from './item.js';

/** The disk as it will be after the steps planned so far. It never looks through a link. */
export class PlannedTree {
  private readonly roots = new Map<string, Item>();

  async look(path: string): Promise<Item> {
    if (dirname(path) === path) {
      const root = this.roots.get(fold(path)) ?? itemOnDisk(path);
      this.roots.set(fold(path), root);
      return root;
    }
    const parent = await this.look(dirname(path));
    if (parent.kind !== 'folder') return { kind: 'absent' };
    return childOf(parent, basename(path));
  }

  /** The parent must be a folder. */
  async place(path: string, item: Item): Promise<void> {
    const parent = await this.look(dirname(path));
    (parent.children ??= new Map()).set(fold(basename(path)), item);
  }

  /** The paths in a folder. */
  async list(path: string): Promise<string[]> {
    const folder = await this.look(path);
    const spellings = folder.onDisk ? await namesIn(folder.onDisk.path) : new Map<string, string>();
    const paths: string[] = [];
    const keys = new Set([...spellings.keys(), ...(folder.children?.keys() ?? [])]);
    for await (const batch of inBatches([...keys])) {
      const names = batch.map((key) => spellings.get(key) ?? key);
      const present = names.filter((name) => childOf(folder, name).kind !== 'absent');
      paths.push(...present.map((name) => join(path, name)));
    }
    return paths.sort();
  }
}

/** By their folded form. Fails rather than pass over a name that it could not address. */
async function namesIn(folder: string): Promise<Map<string, string>> {
  const raw = await readdir(folder, 'buffer');
  const names = new Map(raw.map((name) => [fold(name.toString()), name.toString()]));
  if (names.size === raw.length && raw.every((name) => isUtf8(name))) return names;
  throw new Failure(
    'invalid_path',
    `${folder} holds a name that is not valid UTF-8, or two that differ only in letter case. Nothing was changed. Rename it, or use a command.`,
  );
}

function childOf(folder: Item, name: string): Item {
  const children = (folder.children ??= new Map<string, Item>());
  let child = children.get(fold(name));
  if (!child) {
    child = folder.onDisk ? itemOnDisk(join(folder.onDisk.path, name)) : { kind: 'absent' };
    children.set(fold(name), child);
  }
  return child;
}
