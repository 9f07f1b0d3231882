import { execFileSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';

describe.skipIf(lacks('bubblewrap'))('secret files in the sandbox', async () => {
  const gateway = await startGateway({
    ownProcess: true,
    policy: (path) => ({
      mode: 'unrestricted',
      workspaces: [{ path, confine: true, deny: ['denied.*'] }],
    }),
  });
  const { workspace, write } = gateway;
  const client = await gateway.connect();
  const run = (cmd: string) => runToEnd(client, { cmd });
  const read = async (path: string, reader = client) =>
    (await runToEnd(reader, { cmd: `cat ${path} 2> /dev/null || echo hidden` })).body;
  async function whileServing(start: string, act: () => Promise<void> | void) {
    const { job_id } = await startJob(client, { cmd: `${start} && echo up && sleep 600` }, 'up');
    await act();
    await client.call('stop_job', { job_id });
  }

  test("a command's own file stays readable to its client, until the owner rewrites it", async () => {
    write({
      'one/setup.sh': 'echo A=1 > .env; echo a > ../denied.env; mkdir .aws; echo a > .aws/b',
    });
    await run('cd one && sh setup.sh');
    await run('echo B=2 >> one/.env && mv one two');
    await gateway.restart('SIGKILL');
    expect([await read('two/.env'), await read('two/.aws/b')]).toEqual(['A=1\nB=2', 'a']);
    expect(await read('denied.env')).toBe('hidden');
    expect(await read('two/.env', await gateway.connect())).toBe('hidden');

    write({ 'two/.env': 'A=3\nB=4\n', 'two/.aws/credentials': 'hush' });
    expect([await read('two/.env'), await read('two/.aws/credentials')]).toEqual([
      'hidden',
      'hidden',
    ]);
  });

  test('so does one that a lasting command unpacks or writes as it starts', async () => {
    write({ 'packed/.env': 'A=1' });
    execFileSync('tar', ['cf', 'packed.tar', 'packed'], { cwd: workspace });
    rmSync(join(workspace, 'packed'), { recursive: true });
    await whileServing('tar xf packed.tar && echo B=2 > own.env', async () => {
      expect([await read('packed/.env'), await read('own.env')]).toEqual(['A=1', 'B=2']);
    });
    expect([await read('packed/.env'), await read('own.env')]).toEqual(['A=1', 'B=2']);
  });

  test('a file that the owner adds or fills in while a server runs is hidden', async () => {
    await whileServing('true', async () => {
      write({ 'early/.env': 'hush' });
      expect(await read('early/.env')).toBe('hidden');
      write({ 'late/.env': 'hush' });
    });
    await whileServing('echo KEY= > filled.env', async () => {
      await sleep(150);
      write({ 'filled.env': 'KEY=hush' });
    });
    for (const path of ['early/.env', 'late/.env', 'filled.env'])
      expect(await read(path)).toBe('hidden');
  });

  test("moving, linking or closing folders does not uncover the owner's file", async () => {
    write({ 'deep/.docker/config.json': 'hush', 'deep/app/.env': 'hush' });
    await run(
      'mv deep/.docker deep/plain; mv deep/app/.env a; ln deep/app/.env b; ln -s deep/app/.env c; touch deep/app/.env; chmod 400 deep',
    );
    const { body } = await run(
      'chmod 700 deep; cat a b c deep/*/config.json deep/.docker/* deep/app/.env',
    );
    expect(body).not.toContain('hush');
    renameSync(join(workspace, 'deep'), join(workspace, 'moved'));
    expect(await read('moved/app/.env')).toBe('hidden');
  });
});
