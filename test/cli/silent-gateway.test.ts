import { once } from 'node:events';
import { createServer } from 'node:http';
import { Command } from 'commander';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { examine } from '../../src/cli/doctor/examine.js';
import { checkHandshake } from '../../src/cli/doctor/handshake.js';
import { define as defineJournal } from '../../src/cli/journal.js';
import { type Limits } from '../../src/config/limits.js';
import * as config from '../../src/config/settings.js';
import { define as defineUndo } from '../../src/features/files/undo-command.js';
import { askInstance } from '../../src/health/instance.js';
import { MINUTE, HOUR } from '../../src/lib/durations.js';
import { callAdmin, callAdminIfUp } from '../../src/owner/client.js';
import { loadAdminKey } from '../../src/owner/credentials.js';
import { stopInstance } from '../../src/supervisor/stop.js';
import { freezeClocks, pollPast } from '../support/clock.js';
import { standInInstance } from '../support/instance.js';
import { serveOnLoopback } from '../support/loopback.js';
import { createSite } from '../support/site.js';

afterEach(() => void vi.restoreAllMocks());

/** A site whose admin port gives this answer or none. Commands in this process get its settings. */
async function withAdminPort(limits: Partial<Limits>, answer?: object) {
  const site = await createSite({ limits });
  vi.spyOn(config, 'loadSettings').mockReturnValue(site.settings);
  loadAdminKey(site.settings.home);
  const server = createServer((_, response) => answer && response.end(JSON.stringify(answer)));
  await once(server.listen(site.settings.ADMIN_PORT, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return site;
}

test('a gateway that does not answer a command in time is not called stopped', async () => {
  const { settings } = await withAdminPort({ adminRequestMs: 50 });
  await expect(callAdmin(settings, 'status')).rejects.toThrow(
    /did not answer within 0.05 seconds.*gatehouse doctor/,
  );
  expect(await callAdminIfUp(settings, 'status')).toBeUndefined();
});

test('undo that gets no answer warns that it may still happen', async () => {
  await withAdminPort({ undoRequestMs: 50 });
  const undo = new Command();
  defineUndo(undo);
  await expect(undo.parseAsync(['change_1'], { from: 'user' })).rejects.toThrow(
    'within 0.05 seconds, and may still be at work',
  );
});

test('journal shows the calls of a silent gateway as unknown', async () => {
  const site = await withAdminPort({ journalRequestMs: 50, adminRequestMs: HOUR });
  site.records().journal.start({ kind: 'call', tool: 'write_file' });
  const journal = new Command();
  defineJournal(journal);
  let printed = '';
  vi.spyOn(process.stdout, 'write').mockImplementation((text) =>
    Boolean((printed += String(text))),
  );
  await journal.parseAsync(['--json'], { from: 'user' });
  expect(JSON.parse(printed).outcome).toBe('unknown');
});

test('doctor runs the checks itself when the gateway is silent', async () => {
  const site = await withAdminPort({ doctorRequestMs: 50, adminRequestMs: HOUR });
  const { issuer } = site.settings;
  await standInInstance(site, { issuer, tunnelKind: 'none', gateway: { state: 'up' } });
  expect(await examine()).toContainEqual(
    expect.objectContaining({ name: 'gateway', state: 'fault' }),
  );
});

test("a request of smoke, or of doctor's handshake, has a time limit", async () => {
  const { url } = await serveOnLoopback(() => {});
  const { settings } = await withAdminPort(
    { smokeRequestMs: 50 },
    { issuer: url, resource: `${url}/mcp` },
  );
  expect(await checkHandshake(settings)).toMatchObject({
    state: 'fault',
    summary: expect.stringMatching(/time/),
  });
});

test.each([
  ['status', { supervisorStatusMs: 50, supervisorCommandMs: HOUR }],
  ['restart', { supervisorStatusMs: HOUR, supervisorCommandMs: 50 }],
] as const)('a supervisor that does not answer %s in time is named', async (order, limits) => {
  const site = await createSite({ limits });
  await standInInstance(site);
  await expect(askInstance(site.settings.home, order, site.settings.limits)).rejects.toThrow(
    'does not answer. End that process',
  );
});

test('stop waits a minute, and then names the process', async () => {
  const site = await createSite();
  const { orders } = await standInInstance(site, {});
  freezeClocks();
  const stopped = stopInstance(site.settings.home).catch(String);
  await pollPast(MINUTE, orders);
  expect(await stopped).toContain(`End process ${process.pid} yourself`);
});
