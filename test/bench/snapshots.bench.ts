import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { createRepository } from '../support/git.js';
import { runToEnd } from '../support/jobs.js';
import { expectFigure, interleave, milliseconds, residentMegabytes } from './measure.js';

test.each([
  [10_000, 60],
  [100_000, 400],
])('a command in a project of %i files', { timeout: 600_000 }, async (count, atMost) => {
  const gateway = await startGateway({ ownProcess: true, policy: { mode: 'unrestricted' } });
  const project = createRepository(gateway, 'project', { '.gitignore': 'dist/\n*.log\n' });
  // Twenty files a folder, and 5,000 in each folder of `src`.
  for (let n = 0; n < count; n++) {
    project.write({ [`src/${Math.floor(n / 5000)}/${Math.floor(n / 20)}/${n}.js`]: `file ${n}\n` });
  }
  const client = await gateway.connect();
  const run = (cmd: string) => runToEnd(client, { cmd, workdir: 'project' });
  const ping = async () => (await fetch(`${gateway.url}/healthz`)).text();
  await Promise.all([ping(), run('true'), client.call('list_changes', {})]);

  let memory = 0;
  async function expectResponsive(what: string, work: () => Promise<unknown>) {
    let [slowest, elapsed] = [0, 0];
    const working = milliseconds(work).then((ms) => (elapsed = ms));
    for (; elapsed === 0; await Promise.race([working, sleep(10)])) {
      slowest = Math.max(slowest, await milliseconds(ping));
      memory = Math.max(memory, residentMegabytes(gateway.pid()));
    }
    const basis = `(it took ${(elapsed / 1000).toFixed(1)} s)`;
    expectFigure(`slowest health check during ${what}`, slowest, ' ms', { atMost: 100 }, basis);
  }

  // The shell does nothing for `:`, but it is not among the commands known only to read.
  await expectResponsive(`the first snapshot of ${count} files`, async () => {
    while ((await run(':')).body.includes('background'));
  });
  const { reads, mayWrite } = await interleave(15, {
    reads: () => milliseconds(() => run('true')),
    mayWrite: () => milliseconds(() => run(':')),
  });
  const basis = `(to ${reads.toFixed(0)} ms)`;
  expectFigure(
    `time added to a command, ${count} files`,
    mayWrite - reads,
    ' ms',
    { atMost },
    basis,
  );

  let change_id = '';
  await expectResponsive('a checkpoint', () =>
    client.call('git_change', { op: 'checkpoint', workdir: 'project' }),
  );
  // Each command after two quiet minutes takes one of these.
  project.write({ 'src/0/0/0.js': 'edited' });
  const next = await milliseconds(() =>
    client.call('git_change', { op: 'checkpoint', workdir: 'project' }),
  );
  expectFigure(`a checkpoint after one edit, ${count} files`, next, ' ms', { atMost });
  await expectResponsive(
    'rm -rf of 5,000 files',
    async () => ({ change_id } = (await run('rm -rf src/0')).facts),
  );
  await expectResponsive('its undo', () => client.call('undo', { change_id }));
  expect(project.read('src/0/2/49.js')).toBe('file 49\n');

  // Few distinct lines give a diff the most work.
  const lines = (length: number) =>
    Array.from({ length }, () => Math.floor(Math.random() * 4)).join('\n');
  project.write({ 'long.txt': lines(1_000_000), 'dense.txt': lines(49_000) });
  ({ change_id } = (await run("sed -i 's/0/1/;t;s/1/0/' long.txt dense.txt")).facts);
  await expectResponsive('a large diff', () => client.call('list_changes', { change_id }));
  expectFigure("the gateway's memory", memory, ' MB', { atMost: 500 });
});
