import { runFile } from '../../src/health/instance.js';
import { writePrivateFile } from '../../src/platform/private-files.js';
import { serveOnLoopback } from '../support/loopback.js';
import type { Site } from '../support/site.js';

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
