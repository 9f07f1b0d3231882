import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import type { Settings } from '../../config/settings.js';
import { askInstance, type InstanceStatus, runFile } from '../../health/instance.js';
import { MINUTE } from '../../lib/durations.js';
import { childEnvironment } from '../../os/environment.js';
import { Failure } from '../../lib/failure.js';
import { poll } from '../../lib/poll.js';
import { builtFile } from '../../lib/install.js';
import { writePrivateFile } from '../../os/private-files.js';
import { installService, isServiceInstalled } from '../../supervisor/service/service.js';
import type { Wizard } from './wizard.js';

/** Restarts a running instance, so that it loads the new settings. */
export async function applySettings(wizard: Wizard): Promise<void> {
  const { home, TUNNEL } = wizard.settings;
  let instance = await askInstance(home, 'status');
  if (instance && wizard.needsRestart) {
    wizard.ask.tell('Restarting Gatehouse with the new settings…');
    // A quick tunnel would lose its address; the others may have a changed configuration file.
    instance = await askInstance(home, TUNNEL === 'quick' ? 'restart' : 'restart-all');
  }
  wizard.needsRestart = false;
  const lacksTunnel = instance?.command === 'serve' && TUNNEL !== 'none' && TUNNEL !== 'external';
  if (!instance || (instance.tunnelKind === TUNNEL && !lacksTunnel)) return;
  throw new Failure(
    'already_running',
    'Gatehouse is running without the tunnel that you chose. Run "gatehouse stop", then "gatehouse setup" again.',
  );
}

/** Starts Gatehouse if need be, and waits for its gateway and its tunnel. */
export async function ensureRunning(wizard: Wizard): Promise<void> {
  if (!(await askInstance(wizard.settings.home, 'status'))) {
    wizard.saveEnvironment();
    wizard.ask.tell('Starting Gatehouse…');
    if (await isServiceInstalled(wizard.settings)) await installService(wizard.settings);
    else await startInBackground(wizard.settings);
    wizard.changed('It runs in the background. "gatehouse stop" ends it.');
  }
  const instance = await poll(() => askInstance(wizard.settings.home, 'status'), {
    until: (status) => !status || isReady(status, wizard.settings),
    deadline: performance.now() + MINUTE,
    intervalMs: 200,
  });
  if (instance && isReady(instance, wizard.settings)) return;
  const problem =
    instance?.gateway.problem ?? instance?.tunnel?.problem ?? 'Gatehouse did not come up.';
  throw new Failure('not_up', `${problem}\n"gatehouse doctor" and "gatehouse logs" say more.`);
}

function isReady(
  { gateway, tunnel, tunnelKind, issuer }: InstanceStatus,
  { localUrl }: Settings,
): boolean {
  if (gateway.state !== 'up') return false;
  if (tunnelKind === 'none' || tunnelKind === 'external') return true;
  return tunnel?.state === 'up' && (tunnelKind !== 'quick' || issuer !== localUrl);
}

async function startInBackground({ home }: Settings): Promise<void> {
  const errorLog = runFile(home, 'start.log');
  writePrivateFile(errorLog, '');
  const stderr = openSync(errorLog, 'a');
  const child = spawn(process.execPath, [builtFile('main.js'), 'start'], {
    cwd: home.root,
    // GATEHOUSE_HOME is passed only if the owner set it, since it makes `start` ignore a checkout's .env.
    env: {
      ...childEnvironment(),
      ...(process.env.GATEHOUSE_HOME && { GATEHOUSE_HOME: home.root }),
    },
    stdio: ['ignore', 'ignore', stderr],
    detached: true,
    windowsHide: true,
  });
  closeSync(stderr);
  child.unref();
  // The supervisor gives up by itself on a first start that fails or hangs.
  const isUp = await poll(async () => (await askInstance(home, 'status'))?.gateway.state === 'up', {
    until: (up) => up || child.exitCode !== null || child.signalCode !== null,
    intervalMs: 200,
  });
  if (isUp) return;
  const reason = readFileSync(errorLog, 'utf8').trim();
  throw new Failure(
    'not_up',
    reason || 'Gatehouse did not start. Run "gatehouse start" to see why.',
  );
}
