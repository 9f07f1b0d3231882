import type { Database } from '../../store/database.js';
import { inBatches } from '../batches.js';
import type { CheckpointSummary } from '../checkpoint-source.js';
import type { Retention } from './limits.js';
import { type FileRow, inPages, ROWS_AT_ONCE } from '../snapshots/snapshot-store.js';
import { isSame, type ProjectState } from '../snapshots/state.js';

export interface Checkpoint extends CheckpointSummary {
  /** The tool whose call it came before. */
  tool: string;
  client: string | null;
  files: number;
  bytes: number;
}

const COLUMNS = 'id, at, root, tool, client, files, bytes';
const FILE_COLUMNS = 'name, kind, content, size, mode, stamp';
/** The file count of a checkpoint that is still being written, or is only a base for the next. */
export const UNLISTED = -1;
const WHOLE = 'checkpoints WHERE files >= 0';
const IS_LATEST = 'root = ? AND name = ? AND until IS NULL';

/** Which checkpoints there are, and which files each one holds. */
export class CheckpointStore {
  constructor(private readonly database: Database) {}

  find(id: string): Checkpoint | undefined {
    return this.database.get(`SELECT ${COLUMNS} FROM ${WHOLE} AND id = ?`, id);
  }

  /** Newest first. */
  list(): Checkpoint[] {
    return this.database.all(`SELECT ${COLUMNS} FROM ${WHOLE} ORDER BY number DESC`);
  }

  stateOf({ id, root }: Checkpoint): Promise<ProjectState> {
    const sql = 'SELECT number FROM checkpoints WHERE id = ?';
    return this.stateAt(root, this.database.get<{ number: number }>(sql, id)?.number ?? 0);
  }

  /** True for an unlisted checkpoint too. */
  has(id: string): boolean {
    return this.database.get('SELECT 1 FROM checkpoints WHERE id = ?', id) !== undefined;
  }

  /**
   * Makes `state` the project's newest checkpoint. With `previous`, which is what the checkpoint
   * before held under the names that have changed, both need only those names.
   * Calls for one project must not overlap.
   */
  async add(checkpoint: Checkpoint, state: ProjectState, previous?: ProjectState): Promise<void> {
    const { database } = this;
    const { id, root, files } = checkpoint;
    const { lastInsertRowid } = database.run(
      `INSERT INTO checkpoints (${COLUMNS}) VALUES (@id, @at, @root, @tool, @client, ${UNLISTED}, @bytes)`,
      checkpoint,
    );
    const number = Number(lastInsertRowid);
    const former = previous ?? (await this.stateAt(root, number));
    const end = (name: string): unknown =>
      database.run(`UPDATE checkpoint_files SET until = ? WHERE ${IS_LATEST}`, number, root, name);
    for await (const names of inBatches([...state.keys()])) {
      database.transaction(() => {
        for (const name of names) {
          const [old, file] = [former.get(name), state.get(name)];
          if (!file || isSame(file, old)) continue;
          if (old) end(name);
          database.run(
            `INSERT INTO checkpoint_files (root, since, ${FILE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
            [root, number, name, file.kind, file.content, file.size, file.mode, file.stamp],
          );
        }
      });
    }
    for await (const names of inBatches([...former.keys()])) {
      database.transaction(() => names.filter((name) => !state.has(name)).forEach(end));
    }
    database.run('UPDATE checkpoints SET files = ? WHERE id = ?', files, id);
  }

  /** What a project's newest checkpoint holds under these names. */
  async latestAt(root: string, names: string[]): Promise<ProjectState> {
    const sql = `SELECT ${FILE_COLUMNS} FROM checkpoint_files WHERE ${IS_LATEST}`;
    const state: ProjectState = new Map();
    for await (const batch of inBatches(names)) {
      for (const name of batch) {
        const row = this.database.get<FileRow>(sql, root, name);
        if (row) state.set(name, row);
      }
    }
    return state;
  }

  private async stateAt(root: string, number: number): Promise<ProjectState> {
    const state: ProjectState = new Map();
    const pages = inPages<FileRow>((last) =>
      this.database.all(
        `SELECT ${FILE_COLUMNS} FROM checkpoint_files
         WHERE root = @root AND name > @name AND since <= @number AND (until IS NULL OR until > @number)
         ORDER BY name LIMIT ${ROWS_AT_ONCE}`,
        { root, number, name: last?.name ?? '' },
      ),
    );
    for await (const rows of pages) for (const row of rows) state.set(row.name, row);
    return state;
  }

  /** Forgets the oldest checkpoints until the rest are within the caps. */
  prune({ bytes, count, ms }: Retention): void {
    // A content counts towards the newest checkpoint that needs it.
    const newestOverSize = `
      SELECT max(number) FROM (
        SELECT number, sum(size) OVER (ORDER BY number DESC) AS total FROM (
          SELECT size, max((
            SELECT max(number) FROM checkpoints
            WHERE root = file.root AND number < coalesce(until, 1e18))) AS number
          FROM checkpoint_files AS file WHERE kind = 'file' GROUP BY content))
      WHERE total > @bytes`;
    // That query is slow, and the plain sum mostly shows that it is not needed.
    const sum = this.database.get<{ size: number }>(
      'SELECT total(size) AS size FROM checkpoint_files',
    );
    const isOver = (sum?.size ?? 0) > bytes;
    this.database.transaction(() => {
      const { changes } = this.database.run(
        `DELETE FROM checkpoints WHERE
           number <= (SELECT max(number) FROM checkpoints WHERE at < @oldest)
           OR number <= (SELECT number FROM checkpoints ORDER BY number DESC LIMIT 1 OFFSET @count)
           OR number <= (${isOver ? newestOverSize : 0})`,
        { oldest: Date.now() - ms, count, bytes },
      );
      if (changes === 0) return;
      this.database.run(
        `DELETE FROM checkpoint_files AS file WHERE NOT EXISTS (
           SELECT 1 FROM checkpoints
           WHERE root = file.root AND number >= since AND number < coalesce(until, 1e18))`,
      );
    });
  }
}
