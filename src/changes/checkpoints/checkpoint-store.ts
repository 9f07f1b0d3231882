import type { Database } from '../../store/database.js';
import type { CheckpointSummary } from '../checkpoint-source.js';
import type { Retention } from './limits.js';
import { type FileState, isSame, type ProjectState } from './state.js';

export interface Checkpoint extends CheckpointSummary {
  /** The tool whose call it came before. */
  tool: string;
  client: string | null;
  files: number;
  bytes: number;
}

type FileRow = FileState & { name: string };

const COLUMNS = 'id, at, root, tool, client, files, bytes';
const FILE_COLUMNS = 'name, kind, content, size, mode, stamp';
const IS_LATEST = 'root = ? AND name = ? AND until IS NULL';

/** Which checkpoints there are, and which files each one holds. */
export class CheckpointStore {
  constructor(private readonly database: Database) {}

  find(id: string): Checkpoint | undefined {
    return this.database.get(`SELECT ${COLUMNS} FROM checkpoints WHERE id = ?`, id);
  }

  /** Newest first. */
  list(): Checkpoint[] {
    return this.database.all(`SELECT ${COLUMNS} FROM checkpoints ORDER BY number DESC`);
  }

  latest(root: string): Checkpoint | undefined {
    return this.database.get(
      `SELECT ${COLUMNS} FROM checkpoints WHERE root = ? ORDER BY number DESC LIMIT 1`,
      root,
    );
  }

  stateOf(checkpoint: Checkpoint | undefined): ProjectState {
    const rows = this.database.all<FileRow>(
      `SELECT ${FILE_COLUMNS} FROM checkpoints JOIN checkpoint_files USING (root)
       WHERE id = ? AND since <= number AND (until IS NULL OR until > number)`,
      checkpoint?.id ?? null,
    );
    return new Map(rows.map((row) => [row.name, row]));
  }

  /** `previous` is the state of the project's latest checkpoint. */
  add(checkpoint: Checkpoint, previous: ProjectState, state: ProjectState): void {
    const { database } = this;
    const { root } = checkpoint;
    database.transaction(() => {
      const { lastInsertRowid: number } = database.run(
        `INSERT INTO checkpoints (${COLUMNS}) VALUES (@id, @at, @root, @tool, @client, @files, @bytes)`,
        checkpoint,
      );
      for (const [name, old] of previous) {
        if (isSame(old, state.get(name))) continue;
        database.run(
          `UPDATE checkpoint_files SET until = ? WHERE ${IS_LATEST}`,
          number,
          root,
          name,
        );
      }
      for (const [name, file] of state) {
        const old = previous.get(name);
        const { kind, content, size, mode, stamp } = file;
        if (!isSame(file, old)) {
          database.run(
            `INSERT INTO checkpoint_files (root, since, ${FILE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
            [root, number, name, kind, content, size, mode, stamp],
          );
        } else if (stamp !== old?.stamp) {
          database.run(
            `UPDATE checkpoint_files SET stamp = ? WHERE ${IS_LATEST}`,
            stamp,
            root,
            name,
          );
        }
      }
    });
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
    this.database.transaction(() => {
      const { changes } = this.database.run(
        `DELETE FROM checkpoints WHERE
           number <= (SELECT max(number) FROM checkpoints WHERE at < @oldest)
           OR number <= (SELECT number FROM checkpoints ORDER BY number DESC LIMIT 1 OFFSET @count)
           OR number <= (${newestOverSize})`,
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
