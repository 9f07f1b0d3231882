import { join, relative } from 'node:path';
import { isInside, modeOf } from '../../workspace/disk.js';
import { bytesOf, describeLink } from '../../changes/item.js';
import { listToCopy } from '../../changes/trees.js';
import { Failure } from '../../lib/failure.js';
import { makeRoom, type Placing } from './overwriting.js';

/** Plans a copy, with links copied as links. Returns how many things it left out. */
export async function copyTree(placing: Placing, from: string, to: string): Promise<number> {
  const { draft } = placing;
  if (isInside(from, to) || isInside(to, from)) {
    throw new Failure(
      'invalid_arguments',
      `${draft.show(to)} is, holds or lies in ${draft.show(from)}. Give the full path of the copy.`,
    );
  }
  const { found, leftOut } = await listToCopy(draft, from);
  for (const { path, item } of found) {
    const copy = join(to, relative(from, path));
    const mode = item.onDisk && modeOf(item.onDisk.stats) & 0o777;
    if (item.kind === 'file') {
      await makeRoom(placing, copy, 'file');
      await draft.write(copy, await bytesOf(path, item), mode);
    } else if (item.kind === 'folder') {
      await makeRoom(placing, copy, 'folder');
      // A read-only folder could not be filled.
      await draft.put(copy, { kind: 'folder', mode: mode && mode | 0o700 });
    } else {
      await makeRoom(placing, copy, 'other');
      await draft.put(copy, await describeLink(path));
    }
  }
  return leftOut;
}
