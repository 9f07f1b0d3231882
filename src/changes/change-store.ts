import { sep } from 'node:path';
import type { Database } from '../store/database.js';
import { inBatches } from './batches.js';
import { RunStore } from './commands/run-store.js';
import { MAX_KEPT_BYTES, MAX_KEPT_CHANGES, MAX_KEPT_MS } from './limits.js';
import { inPages, ROWS_AT_ONCE } from './snapshots/snapshot-store.js';
import { type Content, contentsOf, type Step } from './steps.js';

export interface ChangeRecord {
  id: string;
  at: number;
  tool: string;
  client: string | null;
  /** The change or checkpoint that this one took back. */
  undoes: string | null;
}

export interface ChangeFilter {
  /** Only changes to this path, to something in it, or to a folder around it. */
  path?: string;
  /** Only changes older than this one. */
  before?: string;
  limit: number;
}

const COLUMNS = 'id, at, tool, client, undoes';

/** The record of changes. A change is written down in full before its first step runs. */
export class ChangeStore {
  /** What is known of the changes that commands made. */
  readonly runs: RunStore;

  constructor(
    private readonly database: Database,
    /** The pieces that a version is stored in, so that the size cap counts shared ones once. */
    private readonly footprint: (content: Content) => Content[] = (content) => [content],
  ) {
    this.runs = new RunStore(database);
  }

  begin(change: ChangeRecord, paths: string[], steps: Step[]): void {
    const { database } = this;
    database.durably(() => {
      database.run(
        `INSERT INTO changes (${COLUMNS}, begun) VALUES (@id, @at, @tool, @client, @undoes, 1)`,
        change,
      );
      for (const path of new Set(paths)) {
        database.run('INSERT INTO change_paths VALUES (?, ?)', change.id, path);
      }
      for (const [position, step] of steps.entries()) this.addStep(change.id, position, step);
    });
  }

  /** Corrects a step that came out differently from its plan. */
  amend(id: string, position: number, step: Step): void {
    const sql = 'UPDATE change_steps SET step = ? WHERE change_id = ? AND position = ?';
    this.database.run(sql, JSON.stringify(step), id, position);
  }

  /** Records steps that a command has carried out. It shows only once `alongside` has run too. */
  async addDone(
    change: ChangeRecord,
    paths: string[],
    steps: Step[],
    alongside: () => void,
  ): Promise<void> {
    const { database } = this;
    database.transaction(() => {
      this.forget(change.id);
      this.begin(change, paths, []);
      this.noteBegun(change.id, 0);
    });
    let position = 0;
    for await (const batch of inBatches(steps)) {
      database.transaction(() =>
        batch.forEach((step) => this.addStep(change.id, position++, step)),
      );
    }
    database.transaction(() => {
      this.complete(change);
      alongside();
    });
  }

  noteBegun(id: string, begun: number): void {
    this.database.run('UPDATE changes SET begun = ? WHERE id = ?', begun, id);
  }

  /** If the change rolled back an interrupted one, that one is deleted in the same transaction. */
  complete({ id, undoes }: ChangeRecord): void {
    this.database.durably(() => {
      this.database.run('UPDATE changes SET begun = NULL WHERE id = ?', id);
      this.database.run('DELETE FROM changes WHERE id = ? AND begun IS NOT NULL', undoes);
    });
  }

  /** Makes the steps that could not be rolled back an ordinary change, which can be undone later. */
  completePartly(id: string, begun: number): void {
    this.database.durably(() => {
      this.database.run(
        'DELETE FROM change_steps WHERE change_id = ? AND position >= ?',
        id,
        begun,
      );
      this.database.run('UPDATE changes SET begun = NULL WHERE id = ?', id);
    });
  }

  forget(id: string): void {
    this.database.run('DELETE FROM changes WHERE id = ?', id);
  }

  /** Newest first. */
  interrupted(): (ChangeRecord & { begun: number })[] {
    return this.database.all(
      `SELECT ${COLUMNS}, begun FROM changes WHERE begun IS NOT NULL ORDER BY number DESC`,
    );
  }

  find(id: string): ChangeRecord | undefined {
    return this.database.get(`SELECT ${COLUMNS} FROM changes WHERE id = ? AND begun IS NULL`, id);
  }

  /** Newest first. */
  list({ path, before, limit }: ChangeFilter): ChangeRecord[] {
    return this.database.all(
      `SELECT ${COLUMNS} FROM changes
       WHERE begun IS NULL
         AND (@before IS NULL OR number < (SELECT number FROM changes WHERE id = @before))
         AND (@path IS NULL OR EXISTS (
           SELECT 1 FROM change_paths WHERE change_id = changes.id
             AND (instr(path || @sep, @path) = 1 OR instr(@path, path || @sep) = 1)))
       ORDER BY number DESC LIMIT @limit`,
      { path: path?.replace(/[\\/]?$/, sep) ?? null, before: before ?? null, sep, limit },
    );
  }

  pathsOf(id: string): string[] {
    return this.database
      .all<{ path: string }>('SELECT path FROM change_paths WHERE change_id = ? ORDER BY rowid', id)
      .map(({ path }) => path);
  }

  stepsOf(id: string): Step[] {
    return this.database
      .all<{ step: string }>(
        'SELECT step FROM change_steps WHERE change_id = ? ORDER BY position',
        id,
      )
      .map(({ step }) => JSON.parse(step) as Step);
  }

  /** Like `stepsOf`, for a change that may be large. */
  async readSteps(id: string): Promise<Step[]> {
    const sql = `SELECT position, step FROM change_steps WHERE change_id = ? AND position > ?
      ORDER BY position LIMIT ${ROWS_AT_ONCE}`;
    const steps: Step[] = [];
    const pages = inPages<{ position: number; step: string }>((last) =>
      this.database.all(sql, id, last?.position ?? -1),
    );
    for await (const rows of pages) steps.push(...rows.map(({ step }) => JSON.parse(step) as Step));
    return steps;
  }

  /** The undo that took a change back, unless that was undone in its turn. */
  undoneBy(id: string): string | undefined {
    const undo = this.database.get<{ id: string }>(
      'SELECT id FROM changes WHERE undoes = ? AND begun IS NULL ORDER BY number DESC LIMIT 1',
      id,
    );
    return undo && this.undoneBy(undo.id) === undefined ? undo.id : undefined;
  }

  /** Whether any change, checkpoint or snapshot needs a saved version. */
  needs(hash: string): boolean {
    const sql = `
      SELECT 1 FROM change_contents WHERE hash = @hash
      UNION ALL SELECT 1 FROM checkpoint_files WHERE content = @hash
      UNION ALL SELECT 1 FROM snapshot_files WHERE content = @hash
      UNION ALL SELECT 1 FROM command_differences WHERE before_content = @hash
      UNION ALL SELECT 1 FROM command_differences WHERE after_content = @hash LIMIT 1`;
    return this.database.get(sql, { hash }) !== undefined;
  }

  /** Forgets the oldest changes, until the rest are within the age, count and size caps. */
  prune(): void {
    // A version counts towards the newest change that needs it.
    const newestOverSize = `
      SELECT max(number) FROM (
        SELECT number, sum(size) OVER (ORDER BY number DESC) AS total FROM (
          SELECT max(number) AS number, size FROM change_contents
          JOIN changes ON id = change_id GROUP BY hash))
      WHERE total > @bytes`;
    this.database.run(
      `DELETE FROM changes WHERE begun IS NULL AND (
         at < @oldest
         OR number <= (SELECT number FROM changes ORDER BY number DESC LIMIT 1 OFFSET @count)
         OR number <= (${newestOverSize}))`,
      { oldest: Date.now() - MAX_KEPT_MS, count: MAX_KEPT_CHANGES, bytes: MAX_KEPT_BYTES },
    );
  }

  /** Records more steps of a change that has begun, from a position on. */
  addSteps(id: string, first: number, steps: Step[]): void {
    this.database.durably(() => {
      for (const [index, step] of steps.entries()) this.addStep(id, first + index, step);
    });
  }

  private addStep(id: string, position: number, step: Step): void {
    const { database } = this;
    database.run('INSERT INTO change_steps VALUES (?, ?, ?)', id, position, JSON.stringify(step));
    for (const { hash, size } of Object.values(contentsOf(step)).flatMap(this.footprint)) {
      database.run('INSERT OR IGNORE INTO change_contents VALUES (?, ?, ?)', id, hash, size);
    }
  }
}
