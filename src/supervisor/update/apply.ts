import type { GatewayStatus } from '../../owner/api/status.js';
import { callAdminIfUp } from '../../owner/client.js';
import type { Settings } from '../../config/settings.js';
import { askInstance, runFile } from '../../health/instance.js';
import type { Log } from '../../journal/log.js';
import { Failure, messageOf } from '../../lib/failure.js';
import { poll } from '../../lib/poll.js';
import { asOnlyInstance } from '../instance.js';
import { tryLock } from '../lock.js';
import { type Backup, backUpDatabase, restoreDatabase } from './backup.js';
import {
  buildAside,
  clearStage,
  type Pending,
  refuseLocalWork,
  switchBack,
  switchForward,
} from './checkout.js';
import { tryGateway } from './trial.js';

export interface Update {
  settings: Settings;
  pending: Pending;
  /** Cut off calls in progress instead of waiting for them. */
  now: boolean;
  log: Log;
  say(message: string): void;
}

/** Moves the checkout to the pending commit, or leaves code and data as they were and throws. */
export async function applyUpdate(update: Update): Promise<void> {
  const { home } = update.settings;
  await refuseLocalWork(update.pending);
  if ((await askInstance(home, 'status'))?.command === 'serve') {
    throw new Failure('no_supervisor', '"gatehouse serve" is running. Stop it, then update.');
  }
  const lock = tryLock(runFile(home, 'update.lock'));
  if (!lock) throw new Failure('already_running', 'Another update is running. Wait for it to end.');
  try {
    update.say('Building the new version…');
    await buildAside(update.pending).catch((error: unknown) => {
      const message = `The new version does not build, so nothing was changed.\n${messageOf(error)}`;
      throw new Failure('build_failed', message);
    });
    if (await askInstance(home, 'status')) await switchWhileRunning(update);
    else await asOnlyInstance(home, () => switchOrRollBack(update));
  } finally {
    clearStage();
    lock.release();
  }
}

async function switchWhileRunning(update: Update): Promise<void> {
  const { home } = update.settings;
  if (!update.now) await waitUntilIdle(update);
  await askInstance(home, update.now ? 'hold-now' : 'hold');
  try {
    await switchOrRollBack(update);
  } catch (error) {
    await askInstance(home, 'resume').catch((problem) => update.say(messageOf(problem)));
    throw error;
  }
}

async function waitUntilIdle(update: Update): Promise<void> {
  const isBusy = async (): Promise<boolean> =>
    Boolean((await callAdminIfUp<GatewayStatus>(update.settings, 'status'))?.callsInProgress);
  if (!(await isBusy())) return;
  update.say('Waiting for calls in progress to finish (--now does not wait)…');
  await poll(isBusy, { until: (busy) => !busy, intervalMs: 200 });
}

async function switchOrRollBack(update: Update): Promise<void> {
  // Signals are ignored from here on, since a half-applied update would leave Gatehouse broken.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  const { home } = update.settings;
  const backup = await backUpDatabase(home);
  update.say(`Saved the database as ${backup.path}. Trying the new version…`);
  try {
    await switchForward(update.pending);
    await tryGateway(update.log, update.settings.limits);
    await askInstance(home, 'resume');
  } catch (error) {
    update.say(`The new version is not healthy: ${messageOf(error)}`);
    await rollBack(update, backup);
    throw new Failure('rolled_back', 'The update was rolled back. Code and data are as before.');
  }
}

async function rollBack(update: Update, backup: Backup): Promise<void> {
  const { settings, pending } = update;
  try {
    await askInstance(settings.home, 'hold-now');
    const revoked = await restoreDatabase(settings.home, backup);
    if (revoked > 0) update.say(`Grants kept revoked: ${revoked}. See "gatehouse grants".`);
    await switchBack(pending);
  } catch (error) {
    throw new Failure(
      'rollback_failed',
      `The rollback failed: ${messageOf(error)}\nRun "gatehouse stop", "git reset --keep ${pending.from}" and "pnpm build", copy ${backup.path} over ${settings.home.database}, and check "gatehouse grants".`,
    );
  }
}
