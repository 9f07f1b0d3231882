import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MINUTE, SECOND } from '../../src/lib/durations.js';
import * as children from '../../src/supervisor/child.js';
import { runStep } from '../../src/supervisor/update/step.js';
import { tryGateway } from '../../src/supervisor/update/trial.js';
import { temporaryFolder } from '../support/cleanup.js';
import { isAlive } from '../support/jobs.js';
import { createSite } from '../support/site.js';
import { holdSleeps, holdTimeouts, holdTimers } from '../support/clock.js';

test('a step of an update ends after 20 minutes, with the programs that it started', async () => {
  const folder = temporaryFolder();
  const sleeps = holdSleeps(20 * MINUTE);
  const script = 'echo Fetching; sleep 600 & echo $! > next; mv next pid; wait';
  const step = runStep(folder, '/bin/sh', ['-c', script]).catch(String);
  await vi.waitUntil(() => existsSync(join(folder, 'pid')), 30_000);
  await sleeps.expire();
  expect(await step).toMatch(/took over 20 minutes.*update again.\nFetching$/);
  expect(isAlive(readFileSync(join(folder, 'pid'), 'utf8').trim())).toBe(false);
});

test('the new gateway must last 2 seconds, then has 10 to answer at /mcp and 10 to stop', async () => {
  for (const [name, value] of Object.entries((await createSite()).env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
  const started = vi.spyOn(children, 'startChild');
  const gateway = (): children.Child => started.mock.results[0].value;
  const realFetch = fetch;
  vi.spyOn(globalThis, 'fetch').mockImplementation((url, init) => {
    if (typeof url === 'string' && url.endsWith('/mcp')) gateway().process.kill('SIGSTOP');
    return realFetch(url, init);
  });
  const limits = [holdSleeps(2 * SECOND), holdTimeouts(10 * SECOND), holdTimers(10 * SECOND)];
  const tried = tryGateway(pino({ enabled: false })).catch(String);
  for (const limit of limits) await limit.expire();
  expect(await tried).toMatch(/does not answer at \/mcp .*timeout/);
  expect(await gateway().ended).toBe('was ended by SIGKILL');
});
