import { lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { beforeEach } from 'vitest';
import { startInProcess } from './in-process.js';

/** Every name below a folder, with its mode and its exact bytes or link target. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[prefix + name] = `-> ${readlinkSync(path)}`;
    else if (stats.isFile()) tree[prefix + name] = `${mode} ${readFileSync(path, 'latin1')}`;
    else Object.assign(tree, { [prefix + name]: mode }, treeOf(path, `${prefix}${name}/`));
  }
  return tree;
}

export function emptyFolder(folder: string) {
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
}

/** A gateway and a client, with an empty workspace and the first policy for each test. */
export async function startEditing(options: Parameters<typeof startInProcess>[0] = {}) {
  const site = await startInProcess(options);
  const { call } = await site.connect();
  beforeEach(() => {
    emptyFolder(site.workspace);
    site.setPolicy(options.policy);
    site.core.database.run('DELETE FROM seen_versions');
  });
  const at = (name: string) => join(site.workspace, name);

  /** Makes a call that must succeed, and returns its change_id. */
  async function change(tool: string, input: object) {
    const reply = await call(tool, input);
    if (reply.isError) throw new Error(reply.text);
    return reply.facts.change_id;
  }

  return {
    site,
    call,
    change,
    at,
    write: site.write,
    read: (name: string) => readFileSync(at(name), 'utf8'),
    tree: () => treeOf(site.workspace),
  };
}

export function envelope(...lines: string[]) {
  return ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
}

/** The saved versions of up to 1 MB in a Gatehouse home. */
export function savedTexts(home: string) {
  const small = new Sqlite(join(home, 'versions', 'small.db'), { readonly: true });
  const texts = small.prepare('SELECT bytes FROM versions').pluck().all().map(String);
  small.close();
  return texts.sort();
}
