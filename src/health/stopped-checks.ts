import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Settings } from '../config/settings.js';
import { errorCode } from '../lib/failure.js';
import { askInstance } from './instance.js';
import { fault, type Finding, type HealthCheck, ok } from './registry.js';

/** A fault in any of these checks keeps Gatehouse from starting. */
const OBSTACLES = [
  'node',
  'disk space',
  'database',
  'policy',
  'ports',
  'tunnel program',
  'service',
];

/** The checks that explain why no gateway answers. */
export function stoppedChecks(settings: Settings): HealthCheck[] {
  return [
    { name: 'ports', causes: ['home'], run: () => checkPorts(settings) },
    { name: 'gateway', causes: OBSTACLES, run: () => explainSilence(settings) },
  ];
}

async function checkPorts(settings: Settings): Promise<Finding | undefined> {
  // An instance that is still starting may hold the ports itself.
  if (await askInstance(settings.home, 'status')) return undefined;
  for (const name of ['PORT', 'ADMIN_PORT'] as const) {
    const port = settings[name];
    const refusal = await tryListening(port);
    if (refusal === undefined) continue;
    const change = `set GATEHOUSE_${name} to a free port.`;
    return refusal === 'EADDRINUSE'
      ? fault(`Port ${port} is in use by another program.`, `Stop that program, or ${change}`)
      : fault(
          `The system reserves port ${port} (${refusal}).`,
          `In ${settings.envFile}, ${change}`,
        );
  }
  return ok(`Ports ${settings.PORT} and ${settings.ADMIN_PORT} are free.`);
}

/** The system's error code, or undefined if the port is free. */
async function tryListening(port: number): Promise<string | undefined> {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    return errorCode(error) ?? 'unknown';
  }
  await once(server.close(), 'close');
  return undefined;
}

async function explainSilence(settings: Settings): Promise<Finding> {
  const instance = await askInstance(settings.home, 'status');
  if (!instance) return fault('Gatehouse is not running.', 'Run "gatehouse start".');
  const { state, problem = 'The gateway is down.' } = instance.gateway;
  if (state === 'starting') return fault('The gateway is still starting.', 'Wait a few seconds.');
  if (state === 'down')
    return fault(problem, 'See "gatehouse logs", then run "gatehouse restart".');
  return fault(
    `The gateway runs, but does not answer at ${settings.adminUrl}.`,
    'Run "gatehouse restart", which also applies a changed port.',
  );
}
