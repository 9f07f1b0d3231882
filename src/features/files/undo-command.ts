import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Command } from 'commander';
import { type ChangeSummary, listChanges, undoAsOwner } from './routes.js';
import { callAdminIfUp } from '../../owner/client.js';
import { ChangeStore } from '../../changes/change-store.js';
import { Changes } from '../../changes/changes.js';
import type { Restored } from '../../changes/checkpoint-source.js';
import { type Checkpoint, CheckpointStore } from '../../changes/checkpoints/checkpoint-store.js';
import { Checkpoints } from '../../changes/checkpoints/checkpoints.js';
import { History } from '../../changes/history.js';
import { recover } from '../../changes/recovery.js';
import { loadSettings, type Settings } from '../../config/settings.js';
import { openRecords } from '../../owner/records.js';
import { Failure } from '../../lib/failure.js';
import { PolicyFile } from '../../policy/policy-file.js';
import { openDatabase } from '../../store/database.js';
import { formatTime, print, printJson, printTable } from '../../lib/terminal.js';

const LISTED = 20;

interface Options {
  force?: boolean;
  list?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Take back a change, or restore a checkpoint')
    .argument('[id]', 'a change_… or checkpoint_… id')
    .option('--force', 'replace later edits too; they are kept, so this can be undone as well')
    .option('--list', 'show the latest changes and checkpoints instead')
    .option('--json', 'print JSON')
    .action(async (id: string | undefined, options: Options) => {
      if (options.list && id === undefined) return list(options);
      if (!options.list && id !== undefined) return undo(id, options);
      command.error('Give either the id of a change, or --list to see the latest ones.');
    });
}

function list({ json }: Options): void {
  const database = openDatabase(loadSettings().home.database);
  const changes = listChanges(new ChangeStore(database), { limit: LISTED });
  const checkpoints = new CheckpointStore(database).list();
  database.close();
  const latest = [...changes, ...checkpoints]
    .sort((left, right) => right.at - left.at)
    .slice(0, LISTED);
  if (json) return printJson(latest);
  if (latest.length === 0) return print('No changes are on record.');
  printTable(latest.map((one) => [one.id, formatTime(one.at), ...describe(one)]));
}

function describe(one: ChangeSummary | Checkpoint): string[] {
  if ('root' in one) return [`before ${one.tool}`, one.root];
  const { tool, undoneBy, paths, pathCount } = one;
  const more = pathCount > 1 ? ` and ${pathCount - 1} more` : '';
  return [undoneBy ? `${tool} (undone)` : tool, `${paths[0]}${more}`];
}

async function undo(id: string, { force = false, json }: Options): Promise<void> {
  const settings = loadSettings();
  const request = {
    method: 'POST',
    body: { force },
    timeoutMs: settings.limits.undoRequestMs,
  } as const;
  const restored =
    (await callAdminIfUp<Restored>(settings, `changes/${encodeURIComponent(id)}/undo`, request)) ??
    (await undoWithoutGateway(settings, id, force));
  if (json) return printJson(restored);
  print(...restored.text.split('\n'));
  if (restored.changeId) print(`Undone. To take this back: gatehouse undo ${restored.changeId}`);
}

async function undoWithoutGateway(
  settings: Settings,
  id: string,
  force: boolean,
): Promise<Restored> {
  // A gateway touches files only once it holds this port, so holding it keeps any from starting.
  const port = createServer((socket) => socket.destroy()).unref();
  await once(port.listen(settings.ADMIN_PORT, '127.0.0.1'), 'listening').catch(() => {
    throw new Failure(
      'port_in_use',
      `Port ${settings.ADMIN_PORT} is taken, but Gatehouse does not answer there. Try again in a moment, or run "gatehouse stop" first.`,
    );
  });
  const { database, journal } = openRecords(settings);
  const changes = new Changes(database, settings.home.root);
  try {
    const checkpoints = new Checkpoints(database, settings.home.root, changes);
    const history = new History(
      changes,
      checkpoints,
      () => new PolicyFile(settings).current().guard,
    );
    await recover(changes, journal);
    return await undoAsOwner({ changes, history, journal }, id, force);
  } finally {
    changes.saved.close();
    database.close();
    port.close();
  }
}
