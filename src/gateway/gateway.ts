import type { FastifyInstance } from 'fastify';
import { buildAdminListener } from '../owner/listener.js';
import type { Settings } from '../config/settings.js';
import { withDiskReserve } from '../jobs/disk-reserve.js';
import { errorCode, Failure } from '../lib/failure.js';
import type { Wiring } from '../lib/public-network.js';
import { buildCore, type Core } from './core.js';
import { buildPublicListener } from './public-listener.js';

export interface Gateway {
  core: Core;
  /** Lets calls in progress finish. Jobs go on. */
  stop(): Promise<void>;
}

export function startGateway(settings: Settings, wiring?: Wiring): Promise<Gateway> {
  return withDiskReserve(settings.home.root, () => start(settings, wiring));
}

async function start(settings: Settings, wiring?: Wiring): Promise<Gateway> {
  const core = buildCore(settings, wiring);
  const publicListener = buildPublicListener(core);
  const adminListener = buildAdminListener(core);
  const listeners = [publicListener, adminListener];

  // Requests wait while the features recover from the last run.
  let open: () => void;
  const started = new Promise<void>((resolve) => (open = resolve));
  for (const listener of listeners) listener.addHook('onRequest', () => started);

  async function stop(): Promise<void> {
    await Promise.all(listeners.map((listener) => listener.close()));
    await core.lifecycle.stop();
  }

  try {
    await listen(publicListener, settings.PORT, 'GATEHOUSE_PORT');
    await listen(adminListener, settings.ADMIN_PORT, 'GATEHOUSE_ADMIN_PORT');
    // A gateway that could not record its recovery would not start on a full disk.
    const endUrgency = core.database.beginUrgency();
    await core.lifecycle
      .start()
      .finally(endUrgency)
      .then(() => open());
  } catch (error) {
    publicListener.server.closeAllConnections();
    await stop();
    throw error;
  }
  core.log.info({ issuer: settings.issuer }, 'The gateway is ready');
  return { core, stop };
}

async function listen(listener: FastifyInstance, port: number, setting: string): Promise<void> {
  try {
    await listener.listen({ host: '127.0.0.1', port });
  } catch (error) {
    if (errorCode(error) !== 'EADDRINUSE') throw error;
    throw new Failure(
      'port_in_use',
      `Port ${port} is in use. Stop the program that holds it (perhaps "gatehouse stop"), or set ${setting} to a free port.`,
    );
  }
}
