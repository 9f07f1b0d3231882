import { runFile } from '../../src/health/instance.js';
import { writePrivateFile } from '../../src/os/private-files.js';
import { serveOnLoopback } from './loopback.js';
import type { Site } from './site.js';

/** A supervisor that answers every order with this status, or without one never answers. */
export async function standInInstance(site: Site, status?: object) {
  const { pid } = process;
  let orders = 0;
  const { port } = await serveOnLoopback((_request, response) => {
    orders++;
    if (status) response.setHeader('gatehouse-pid', pid).end(JSON.stringify({ pid, ...status }));
  });
  const card = JSON.stringify({ pid, port, key: 'key' });
  writePrivateFile(runFile(site.settings.home, 'instance.json'), card);
  return { orders: () => orders };
}
