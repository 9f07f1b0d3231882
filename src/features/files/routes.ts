import { z } from 'zod';
import type { ChangeFilter, ChangeRecord, ChangeStore } from '../../changes/change-store.js';
import type { Changes } from '../../changes/changes.js';
import type { CheckpointSummary, Restored } from '../../changes/checkpoint-source.js';
import { diffSteps } from '../../changes/describe.js';
import { type History, isCheckpointId, type UndoOptions } from '../../changes/history.js';
import type { Journal } from '../../journal/journal.js';
import { messageOf } from '../../lib/failure.js';
import type { ApiRoutes } from '../../owner/listener.js';

const NAMED_PATHS = 10;

export interface ChangeSummary extends ChangeRecord {
  /** The first few, absolute. */
  paths: string[];
  pathCount: number;
  undoneBy: string | null;
  /** The command that made it, redacted. */
  command?: string;
  /** Why it may hold the work of others, so that undoing it needs `confirm`. */
  caution?: string;
  /** True if some of what the command changed cannot come back. */
  isPartial?: boolean;
}

interface CheckpointPreview extends CheckpointSummary {
  /** The token that binds a restore to this preview. */
  preview: string;
  changed: number;
  notRestored: number;
}

type WithDiff<Summary> = Summary & { diff: string };

interface ChangeParts {
  changes: Changes;
  history: History;
  journal: Journal;
}

const filterSchema = z.object({
  path: z.string().optional(),
  before: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});
const idSchema = z.object({ id: z.string() });
const undoSchema = z.strictObject({
  force: z.boolean().default(false),
  confirm: z.union([z.boolean(), z.stringbool()]).optional(),
  preview: z.string().optional(),
});

export function changeRoutes(parts: ChangeParts): ApiRoutes {
  const { changes, history } = parts;
  return (api) => {
    api.get('/changes', ({ query }) => listChanges(changes.store, filterSchema.parse(query)));
    api.get('/checkpoints', (): CheckpointSummary[] => history.checkpoints.list());

    api.get('/changes/:id', ({ params }) => {
      const { id } = idSchema.parse(params);
      return isCheckpointId(id) ? describeCheckpoint(history, id) : describeChange(parts, id);
    });

    api.post('/changes/:id/undo', ({ params, body }) =>
      undoAsOwner(parts, idSchema.parse(params).id, undoSchema.parse(body ?? {})),
    );
  };
}

export function listChanges(store: ChangeStore, filter: ChangeFilter): ChangeSummary[] {
  return store.list(filter).map((change) => summarize(store, change));
}

export async function describeChange(
  { changes, history }: Omit<ChangeParts, 'journal'>,
  id: string,
): Promise<WithDiff<ChangeSummary> & { notes: string[] }> {
  const summary = summarize(changes.store, history.change(id));
  const diff = await diffSteps(await changes.store.readSteps(id), changes.saved, (path) => path);
  return { ...summary, diff, notes: history.notesOn(id, (path) => path) };
}

/** Its `diff` lists the files that restoring it would change. */
export async function describeCheckpoint(
  history: History,
  id: string,
): Promise<WithDiff<CheckpointPreview>> {
  const { text, token, ...counts } = await history.previewCheckpoint(id);
  return { ...history.checkpoint(id), ...counts, preview: token, diff: text };
}

function summarize(store: ChangeStore, change: ChangeRecord): ChangeSummary {
  const paths = store.pathsOf(change.id);
  const run = store.runs.find(change.id);
  return {
    ...change,
    command: run?.command,
    caution: run?.caution ?? undefined,
    isPartial: run && (run.lost.length > 0 || run.gap !== null),
    paths: paths.slice(0, NAMED_PATHS),
    pathCount: paths.length,
    undoneBy: store.undoneBy(change.id) ?? null,
  };
}

export async function undoAsOwner(
  { history, journal }: ChangeParts,
  id: string,
  options: UndoOptions,
): Promise<Restored> {
  const row = journal.start({
    kind: 'owner',
    tool: 'undo',
    arguments: { change_id: id, ...options },
  });
  try {
    const restored = await history.undo(id, { tool: 'undo' }, options);
    const detail = restored.changeId && `change_id=${restored.changeId}`;
    journal.finish(row, { outcome: 'ok', detail });
    return restored;
  } catch (error) {
    journal.finish(row, { outcome: 'failed', detail: messageOf(error) });
    throw error;
  }
}
