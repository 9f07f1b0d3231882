import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database } from '../../store/database.js';
import type { FileState } from './state.js';

export const ROWS_AT_ONCE = 250;

export type FileRow = FileState & { name: string };

/** Reads rows a page at a time, so that other calls get their turn. `page` gets the last row so far. */
export async function* inPages<Row>(page: (last: Row | undefined) => Row[]): AsyncIterable<Row[]> {
  for (let rows = page(undefined); rows.length > 0; rows = page(rows.at(-1))) {
    yield rows;
    if (rows.length < ROWS_AT_ONCE) return;
    await nextTurn();
  }
}

/** What was last seen in each workspace. */
export class SnapshotStore {
  constructor(readonly database: Database) {}

  /** A folder comes before what is in it. */
  files(root: string): AsyncIterable<FileRow[]> {
    return inPages<FileRow>((last) =>
      this.database.all(
        `SELECT name, kind, content, size, mode, stamp FROM snapshot_files
         WHERE root = ? AND name > ? ORDER BY name LIMIT ${ROWS_AT_ONCE}`,
        root,
        last?.name ?? '',
      ),
    );
  }

  put(root: string, name: string, file: FileState | undefined): void {
    if (!file) {
      this.database.run('DELETE FROM snapshot_files WHERE root = ? AND name = ?', root, name);
      return;
    }
    const { kind, content, size, mode, stamp } = file;
    const row = [root, name, kind, content, size, mode, stamp];
    this.database.run('INSERT OR REPLACE INTO snapshot_files VALUES (?, ?, ?, ?, ?, ?, ?)', row);
  }

  /** True if the whole workspace was saved for a command that is still running. */
  hasSavedRun(root: string): boolean {
    const sql = "SELECT 1 FROM command_runs WHERE root = ? AND state = 'saved'";
    return this.database.get(sql, root) !== undefined;
  }

  noteUse(root: string): void {
    this.database.run('INSERT OR REPLACE INTO snapshots VALUES (?, ?)', root, Date.now());
  }

  /** The workspaces last used before this time, except those in which a command is running. */
  unusedSince(time: number): string[] {
    const sql = `SELECT root FROM snapshots WHERE used_at < ?
      AND root NOT IN (SELECT root FROM command_runs WHERE state != 'closed')`;
    return this.database.all<{ root: string }>(sql, time).map(({ root }) => root);
  }

  async forget(root: string): Promise<void> {
    for await (const rows of this.files(root)) {
      this.database.transaction(() => rows.forEach(({ name }) => this.put(root, name, undefined)));
    }
    this.database.run('DELETE FROM snapshots WHERE root = ?', root);
  }
}
