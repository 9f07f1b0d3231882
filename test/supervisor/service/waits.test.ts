import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import * as instance from '../../../src/health/instance.js';
import { MINUTE, SECOND } from '../../../src/lib/durations.js';
import * as children from '../../../src/supervisor/child.js';
import * as timing from '../../../src/supervisor/timing.js';
import { managerProgram } from '../../../src/supervisor/service/manager.js';
import { runService } from '../../../src/supervisor/service/runner.js';
import { installService } from '../../../src/supervisor/service/service.js';
import { freezeClocks, pollPast, skipAhead } from '../../support/clock.js';
import { createSite } from '../../support/site.js';
import { createServiceSite } from './stand-ins.js';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** Its service manager agrees to everything, and does nothing. */
async function withIdleManager(name: string) {
  const site = await createServiceSite();
  const calls = join(site.root, 'calls');
  writeFileSync(calls, '');
  writeFileSync(join(site.programs, name), `#!/bin/sh\necho "$@" >> '${calls}'\n`);
  return { ...site, calls: () => readFileSync(calls, 'utf8') };
}

test('install waits 2 minutes for the gateway', async () => {
  const { settings } = await withIdleManager('systemctl');
  const asked = vi.spyOn(instance, 'askInstance');
  freezeClocks();
  const installed = installService(settings, 'linux').catch(String);
  await pollPast(2 * MINUTE, () => asked.mock.calls.length);
  expect(await installed).toMatch(/did not start. Run "gatehouse start" to see why/);
});

test('launchd has a minute to unload the agent', async () => {
  const { settings, calls } = await withIdleManager('launchctl');
  freezeClocks();
  const installed = installService(settings, 'darwin').catch(String);
  await pollPast(MINUTE, () => calls().match(/(?<=bootout[^]*)print/g)?.length ?? 0);
  expect(await installed).toMatch(/launchd keeps .* Sign out and in again/);
});

test('a command of the service manager has a time limit', async () => {
  const ran = managerProgram('sleep', [], 'The advice.', 50).run('600').catch(String);
  expect(await ran).toMatch(/timed out after 50 milliseconds.*\nThe advice/);
});

test('the pause after a failed start doubles from 10 seconds to 5 minutes, until a run of over 15 seconds', async () => {
  const { home } = (await createSite()).settings;
  const stop = new AbortController();
  const seconds: number[] = [];
  skipAhead(0);
  vi.spyOn(Math, 'random').mockReturnValue(1);
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  vi.spyOn(timing, 'sleepOrWake').mockImplementation(async (milliseconds) => {
    seconds[seconds.length - 1] += milliseconds / SECOND;
    return false;
  });
  const { startChild } = children;
  vi.spyOn(children, 'startChild').mockImplementation((_file, _args, options) => {
    const run = seconds.push(0);
    if (run === 7) skipAhead(15 * SECOND);
    if (run === 8) skipAhead(15 * SECOND + 1);
    if (run === 9) stop.abort();
    return startChild('false', [], options);
  });
  await runService({ home, environment: {}, stopped: stop.signal });
  expect(seconds).toEqual([10, 20, 40, 80, 160, 300, 300, 10, 0]);
});
