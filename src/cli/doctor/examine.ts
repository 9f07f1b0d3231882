import { existsSync } from 'node:fs';
import { callAdminIfUp } from '../../owner/client.js';
import { loadSettings, type Settings } from '../../config/settings.js';
import { buildCore, type Core } from '../../gateway/core.js';
import { foundationChecks } from '../../gateway/checks.js';
import { askInstance } from '../../health/instance.js';
import { programChecks } from '../../health/program-checks.js';
import { faultOf, HealthRegistry, type HealthResult } from '../../health/registry.js';
import { stoppedChecks } from '../../health/stopped-checks.js';
import { PolicyFile } from '../../policy/policy-file.js';
import { supervisorChecks } from '../../supervisor/checks.js';
import { serviceCheck } from '../../supervisor/service/service.js';
import { checkServers } from '../../features/servers/health.js';
import { checkHandshake } from './handshake.js';

const EVERY_CHECK = { isFull: true };

/** Faults that would make the handshake fail too. */
const HANDSHAKE_CAUSES = [
  'database',
  'disk space',
  'policy',
  'consent',
  'tunnel program',
  'tunnel',
  'public address',
];

/** The running gateway's report, or the same checks run here when none answers. */
export async function examine(): Promise<HealthResult[]> {
  let settings: Settings;
  try {
    settings = loadSettings();
  } catch (error) {
    const registry = new HealthRegistry();
    registry.add(...programChecks(), { name: 'settings', run: () => faultOf(error) });
    return registry.report(EVERY_CHECK);
  }
  // If the gateway does not answer, the local checks find and explain the cause.
  const results = await askGateway(settings).catch(() => undefined);
  if (!results) return examineStopped(settings);
  const own = new HealthRegistry();
  // The service check runs here, because it compares the service with the CLI that the owner ran.
  own.add(serviceCheck(settings));
  if (!results.some(({ name, state }) => state === 'fault' && HANDSHAKE_CAUSES.includes(name))) {
    own.add({ name: 'handshake', run: () => checkHandshake(settings) });
  }
  return [...results, ...(await own.report())];
}

async function askGateway(settings: Settings): Promise<HealthResult[] | undefined> {
  const instance = await askInstance(settings.home, 'status');
  if (instance?.gateway.state !== 'up') return undefined;
  return callAdminIfUp(settings, 'health/full', {
    method: 'POST',
    timeoutMs: settings.limits.doctorRequestMs,
  });
}

async function examineStopped(settings: Settings): Promise<HealthResult[]> {
  const core = assemble(settings);
  const registry = core?.health ?? new HealthRegistry();
  if (!core) registry.add(...foundationChecks(settings, new PolicyFile(settings)));
  registry.add(...stoppedChecks(settings), ...supervisorChecks(settings), {
    name: 'servers',
    causes: ['policy'],
    run: () => checkServers(settings),
  });
  registry.add({
    ...serviceCheck(settings),
    causes: ['database', 'policy', 'ports', 'tunnel program'],
  });
  try {
    return await registry.report(EVERY_CHECK);
  } finally {
    await core?.lifecycle.stop();
  }
}

/** A gateway that is never started, for its features' checks. Undefined if it cannot be built. */
function assemble(settings: Settings): Core | undefined {
  // `doctor` must not create a home folder.
  if (!existsSync(settings.home.root)) return undefined;
  try {
    return buildCore(settings);
  } catch {
    return undefined;
  }
}
