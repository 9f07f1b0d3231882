import { once } from 'node:events';
import { createServer } from 'node:http';
import { Command } from 'commander';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { callAdmin, callAdminIfUp } from '../../src/owner/client.js';
import { loadAdminKey } from '../../src/owner/key.js';
import { examine } from '../../src/cli/doctor/examine.js';
import { checkHandshake } from '../../src/cli/doctor/handshake.js';
import { define as defineJournal } from '../../src/cli/journal.js';
import { define as defineUndo } from '../../src/features/files/undo-command.js';
import { askInstance } from '../../src/health/instance.js';
import { MINUTE, SECOND } from '../../src/lib/durations.js';
import { stopInstance } from '../../src/supervisor/stop.js';
import { serveOnLoopback } from '../support/loopback.js';
import { createSite } from '../support/site.js';
import { holdTimeouts, pollPast, skipAhead } from '../support/clock.js';
import { standInInstance } from '../support/instance.js';

afterEach(() => void vi.unstubAllEnvs());

/** A site, with its settings in this process, whose admin port gives this answer or none. */
async function withAdminPort(answer?: object) {
  const site = await createSite();
  for (const [name, value] of Object.entries(site.env)) vi.stubEnv(name, value);
  loadAdminKey(site.settings.home);
  const server = createServer((_, response) => answer && response.end(JSON.stringify(answer)));
  await once(server.listen(site.settings.ADMIN_PORT, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  /** The outcome of work whose request uses up this much time. */
  async function outlast<Result>(
    milliseconds: number,
    work: () => Promise<Result>,
    silent = server,
  ) {
    const timeouts = holdTimeouts(milliseconds);
    const outcome = work().catch(String);
    await once(silent, 'request');
    await timeouts.expire();
    return outcome.finally(() => vi.restoreAllMocks());
  }
  return { ...site, outlast };
}

test('the gateway has a minute to answer a command, and is then not called stopped', async () => {
  const { settings, outlast } = await withAdminPort();
  expect(await outlast(MINUTE, () => callAdmin(settings, 'status'))).toMatch(
    /did not answer within 60 seconds.*gatehouse doctor/,
  );
  expect(await outlast(MINUTE, () => callAdminIfUp(settings, 'status'))).toBeUndefined();
});

test('undo waits 10 minutes, and then warns that it may still happen', async () => {
  const { outlast } = await withAdminPort();
  const undo = new Command();
  defineUndo(undo);
  expect(await outlast(10 * MINUTE, () => undo.parseAsync(['change_1'], { from: 'user' }))).toMatch(
    /within 600 seconds, and may still be at work/,
  );
});

test('journal gives the gateway 2 seconds, and then shows its calls as unknown', async () => {
  const site = await withAdminPort();
  site.records().journal.start({ kind: 'call', tool: 'write_file' });
  const journal = new Command();
  defineJournal(journal);
  let printed = '';
  vi.spyOn(process.stdout, 'write').mockImplementation((text) =>
    Boolean((printed += String(text))),
  );
  await site.outlast(2 * SECOND, () => journal.parseAsync(['--json'], { from: 'user' }));
  expect(JSON.parse(printed).outcome).toBe('unknown');
});

test('doctor gives the gateway 2 minutes, and then runs the checks itself', async () => {
  const site = await withAdminPort();
  const { issuer } = site.settings;
  await standInInstance(site, { issuer, tunnelKind: 'none', gateway: { state: 'up' } });
  expect(await site.outlast(2 * MINUTE, examine)).toContainEqual(
    expect.objectContaining({ name: 'gateway', state: 'fault' }),
  );
});

test("a request of smoke, or of doctor's handshake, has 50 seconds", async () => {
  const { url, server } = await serveOnLoopback(() => {});
  const { settings, outlast } = await withAdminPort({ issuer: url, resource: `${url}/mcp` });
  expect(await outlast(50 * SECOND, () => checkHandshake(settings), server)).toMatchObject({
    state: 'fault',
    summary: expect.stringMatching(/time/),
  });
});

test.each([
  ['status', 10 * SECOND],
  ['restart', 3 * MINUTE],
] as const)('the supervisor must answer %s within %i ms', async (order, limit) => {
  const site = await createSite();
  const { orders } = await standInInstance(site);
  const timeouts = holdTimeouts(limit);
  const answer = askInstance(site.settings.home, order).catch(String);
  await vi.waitUntil(orders, 30_000);
  await timeouts.expire();
  expect(await answer).toMatch(/does not answer. End that process/);
});

test('stop waits a minute, and then names the process', async () => {
  const site = await createSite();
  const { orders } = await standInInstance(site, {});
  skipAhead(0);
  const stopped = stopInstance(site.settings.home).catch(String);
  await pollPast(MINUTE, orders);
  expect(await stopped).toContain(`End process ${process.pid} yourself`);
});
