import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { JobPlaces } from '../../src/jobs/places.js';
import { startGateway } from '../support/gateway.js';
import { runToEnd } from '../support/jobs.js';
import { expectFigure, extraMegabytes, interleave, milliseconds } from './measure.js';

const SHELL = '/bin/bash';
const FLOOD = 'yes 0123456789012345678901234567890123456789 | head -c 500000000';

const gateway = await startGateway({ env: { GATEHOUSE_SHELL: SHELL } });
const client = await gateway.connect();

async function throughGateway(cmd: string) {
  const reply = await runToEnd(client, { cmd });
  if (reply.facts.exit_code !== '0') throw new Error(reply.text);
  return reply;
}

function bareSpawn(cmd: string) {
  const { workspace: cwd, env } = gateway;
  const child = spawn(SHELL, ['-c', cmd], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  child.stdout.resume();
  return once(child, 'close');
}

async function expectRatio(
  measure: string,
  rounds: number,
  cmd: string,
  bareCmd: string,
  atMost: number,
) {
  const { job, bare } = await interleave(rounds, {
    job: () => milliseconds(() => throughGateway(cmd)),
    bare: () => milliseconds(() => bareSpawn(bareCmd)),
  });
  expectFigure(
    measure,
    job / bare,
    '×',
    { atMost },
    `${job.toFixed(1)} ms and ${bare.toFixed(1)} ms`,
  );
}

test('echo hi', () => expectRatio('echo hi, against a bare spawn', 300, 'echo hi', 'echo hi', 2.5));

test('16 callers at once', async () => {
  const callers = await Promise.all(Array.from({ length: 16 }, () => gateway.connect()));
  let errors = 0;
  await Promise.all(
    callers.map(async (caller, index) => {
      for (let round = 0; round < 25; round++) {
        const { body, facts } = await runToEnd(caller, { cmd: `echo ${index}-${round}` });
        if (body !== `${index}-${round}` || facts.exit_code !== '0') errors++;
      }
    }),
  );
  expectFigure('16 callers at once, wrong replies in 400', errors, '', { atMost: 0 });
});

test('500 MB of output', async () => {
  await throughGateway('true');
  const hosts = new JobPlaces(gateway.home).cards().map(({ pid }) => pid);
  const extra = await extraMegabytes([gateway.pid(), ...hosts], async () => {
    expect((await throughGateway(FLOOD)).facts.next_offset).toBe('500000000');
  });
  expectFigure('500 MB of output, extra memory of gateway and host', extra, ' MB', { atMost: 50 });
  await expectRatio('500 MB of output, against a file', 3, FLOOD, `${FLOOD} > flood.txt`, 3);
});

test('a two-minute command that prints every second', async () => {
  const cmd = 'for i in {1..120}; do echo $i; sleep 1; done';
  const replies = [await client.call('exec_command', { cmd })];
  const { job_id } = replies[0].facts;
  while (replies.at(-1)?.facts.status === 'running') {
    replies.push(await client.call('read_job', { job_id }));
  }
  expect(replies.flatMap(({ body }) => body.split('\n'))).toHaveLength(120);
  expectFigure('a two-minute command, calls', replies.length, '', { atMost: 4 });
});
