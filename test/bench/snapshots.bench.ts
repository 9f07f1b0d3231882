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
  for (let n = 0; n < count; n++)
    project.write({ [`src/${n % 50}/${n % (count / 20)}/${n}.js`]: `file ${n}\n` });
  const [client, other] = [await gateway.connect(), await gateway.connect()];
  const run = (cmd: string) => runToEnd(client, { cmd, workdir: 'project' });
  const read = () => other.call('read_file', { path: 'project/.gitignore' });
  await Promise.all([read(), run('true')]);

  let [slowestRead, memory, isDone] = [0, 0, false];
  const reading = (async () => {
    for (; !isDone; await new Promise((resolve) => setTimeout(resolve, 20))) {
      slowestRead = Math.max(slowestRead, await milliseconds(read));
      memory = Math.max(memory, residentMegabytes(gateway.pid()));
    }
  })();
  // The shell does nothing for `:`, but it is not among the commands known only to read.
  const first = await milliseconds(async () => {
    while ((await run(':')).body.includes('background'));
  });
  isDone = true;
  await reading;
  expectFigure(
    "another client's slowest read during the first snapshot",
    slowestRead,
    ' ms',
    { atMost: 250 },
    `(it took ${(first / 1000).toFixed(1)} s)`,
  );

  const { reads, mayWrite } = await interleave(15, {
    reads: () => milliseconds(() => run('true')),
    mayWrite: () => milliseconds(() => run(':')),
  });
  expectFigure(
    `time added to a command, ${count} files`,
    mayWrite - reads,
    ' ms',
    { atMost },
    `(to ${reads.toFixed(0)} ms)`,
  );

  const { facts } = await run(`rm src/49/49/49.js`);
  expect((await client.call('undo', { change_id: facts.change_id })).isError).toBe(false);
  expect(project.read('src/49/49/49.js')).toBe('file 49\n');
  expectFigure("the gateway's memory", Math.max(memory, residentMegabytes(gateway.pid())), ' MB', {
    atMost: 500,
  });
});
