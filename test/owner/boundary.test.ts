import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Fastify from 'fastify';
import { request } from 'undici';
import { afterEach, expect, test, vi } from 'vitest';
import { dashboardLink } from '../../src/owner/client.js';
import { DAY, MINUTE } from '../../src/lib/durations.js';
import { installRoot } from '../../src/lib/install.js';
import { startInProcess } from '../support/in-process.js';

const PUBLIC_HOST = 'gate.example.com';
const site = await startInProcess({ env: { GATEHOUSE_PUBLIC_URL: `https://${PUBLIC_HOST}` } });
const { adminUrl } = site.settings;
const owner = { authorization: `Bearer ${site.core.adminKey}` };

// Taken from the features themselves, so that a new route is tested too.
const routes: [method: string, path: string][] = [];
const recorder = Fastify({ exposeHeadRoutes: false });
recorder.addHook('onRoute', ({ method, url }) => void routes.push([String(method), `/api${url}`]));
for (const addRoutes of site.core.apiRoutes) addRoutes(recorder);

async function statusOf(url: string, method: string, headers: Record<string, string>) {
  const response = await request(url, { method, headers });
  await response.body.dump();
  return response.statusCode;
}

function trade(code: string) {
  const headers = { 'content-type': 'application/json' };
  const body = JSON.stringify({ code });
  return fetch(`${adminUrl}/dashboard/session`, { method: 'POST', headers, body });
}

const newCode = async () => (await dashboardLink(site.settings)).split('#code=')[1];
const statusWith = (token: string) =>
  statusOf(`${adminUrl}/api/status`, 'GET', { authorization: `Bearer ${token}` });

afterEach(() => vi.useRealTimers());

const { token: clientToken } = await site.grant();

test.each(routes)('%s %s answers only the owner, on this computer', async (method, path) => {
  const admin = (headers: Record<string, string>) => statusOf(adminUrl + path, method, headers);
  expect({
    noCredential: await admin({}),
    clientToken: await admin({ authorization: `Bearer ${clientToken}` }),
    otherPort: await admin({ ...owner, origin: site.url }),
    sandboxedFrame: await admin({ ...owner, origin: 'null' }),
    rebound: await admin({ ...owner, host: PUBLIC_HOST }),
    misroutedTunnel: await admin({ ...owner, 'cf-ray': '1' }),
    throughTunnel: await statusOf(site.url + path, method, { ...owner, host: PUBLIC_HOST }),
  }).toEqual({
    noCredential: 401,
    clientToken: 401,
    otherPort: 403,
    sandboxedFrame: 403,
    rebound: 403,
    misroutedTunnel: 403,
    throughTunnel: 404,
  });
});

test('the manual lists every route', () => {
  const manual = readFileSync(join(installRoot, 'docs', 'reference', 'admin-api.md'), 'utf8');
  expect(routes.filter(([method, path]) => !manual.includes(`\`${method} ${path}\``))).toEqual([]);
});

test('the page that needs no credential holds no data, and loads nothing from outside', async () => {
  const response = await fetch(`${adminUrl}/dashboard/access`);
  expect(await response.text()).not.toMatch(/Test client|https?:\/\//);
  const policy = response.headers.get('content-security-policy');
  expect(policy).toMatch(/^default-src 'none';script-src 'self';/);
  expect(policy).not.toContain('unsafe');
  expect(await statusOf(`${site.url}/dashboard`, 'GET', { host: PUBLIC_HOST })).toBe(404);
});

test('a link lasts ten minutes and is no session; a session lasts a week', async () => {
  const [early, late] = [await newCode(), await newCode()];
  expect(await statusWith(early)).toBe(401);
  const { token } = await (await trade(early)).json();
  expect((await trade(token)).status).toBe(401);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 10 * MINUTE + 1 });
  expect((await trade(late)).status).toBe(401);
  expect(await statusWith(token)).toBe(200);
  vi.setSystemTime(Date.now() + 7 * DAY);
  expect(await statusWith(token)).toBe(401);
});
