import { setTimeout as sleep } from 'node:timers/promises';
import type { Limits } from '../../config/limits.js';
import { callAdmin } from '../../owner/client.js';
import { loadSettings, type Settings } from '../../config/settings.js';
import { probe } from '../../health/probe.js';
import type { Log } from '../../journal/log.js';
import { Failure, messageOf } from '../../lib/failure.js';
import { findFreePort } from '../free-port.js';
import { GatewayProcess } from '../gateway-process.js';

/**
 * Runs the code on the disk against the real data, and throws unless it is healthy. It listens on
 * ports that no client knows, so a rollback loses nothing that a client was told.
 */
export async function tryGateway(log: Log, limits: Limits): Promise<void> {
  const environment = {
    ...process.env,
    GATEHOUSE_PORT: String(await findFreePort()),
    GATEHOUSE_ADMIN_PORT: String(await findFreePort()),
    GATEHOUSE_PUBLIC_URL: '',
  };
  const gateway = new GatewayProcess(environment, log, limits.gatewayStartMs);
  try {
    await gateway.ready;
    await sleep(limits.trialRunMs);
    if (gateway.child.gone.aborted) throw new Failure('unhealthy', await gateway.describeEnd());
    await examine({ ...loadSettings(environment), limits });
  } finally {
    await gateway.stop(limits.trialAnswerMs);
  }
}

async function examine(settings: Settings): Promise<void> {
  if ((await probe(settings.localUrl)).outcome !== 'ok') {
    throw new Failure('unhealthy', 'The gateway does not answer at /healthz.');
  }
  const signal = AbortSignal.timeout(settings.limits.trialAnswerMs);
  const { status } = await fetch(settings.resource, { method: 'POST', signal }).catch(
    (error: unknown) => {
      throw new Failure('unhealthy', `The gateway does not answer at /mcp (${messageOf(error)}).`);
    },
  );
  if (status !== 401) {
    throw new Failure('unhealthy', `/mcp answers ${status}, not 401, to a request with no token.`);
  }
  await callAdmin(settings, 'status');
}
