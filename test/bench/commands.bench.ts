import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { JobPaths } from '../../src/jobs/paths.js';
import { startGateway } from '../support/gateway.js';
import { runToEnd } from '../support/jobs.js';
import { prepareRequest } from './load.js';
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

test('echo hi', async () => {
  const call = { name: 'exec_command', arguments: { cmd: 'echo hi' } };
  const send = prepareRequest(gateway.url, client.token, 'tools/call', call, 'exit_code=0');
  const { http, sdk, bare } = await interleave(300, {
    http: () => milliseconds(send),
    sdk: () => milliseconds(() => throughGateway('echo hi')),
    bare: () => milliseconds(() => bareSpawn('echo hi')),
  });
  const basis = `${http.toFixed(1)} ms and ${bare.toFixed(1)} ms; ${(sdk / bare).toFixed(2)}× counting the SDK client's own work`;
  expectFigure('echo hi, against a bare spawn', http / bare, '×', { atMost: 2.5 }, basis);
});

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
  const hosts = new JobPaths(gateway.home).allHostInfo().map(({ pid }) => pid);
  const extra = await extraMegabytes([gateway.pid(), ...hosts], async () => {
    expect((await throughGateway(FLOOD)).facts.next_offset).toBe('500000000');
  });
  expectFigure('500 MB of output, extra memory of gateway and host', extra, ' MB', { atMost: 50 });
  const { job, bare } = await interleave(3, {
    job: () => milliseconds(() => throughGateway(FLOOD)),
    bare: () => milliseconds(() => bareSpawn(`${FLOOD} > flood.txt`)),
  });
  const basis = `${job.toFixed(0)} ms and ${bare.toFixed(0)} ms`;
  expectFigure('500 MB of output, against a file', job / bare, '×', { atMost: 3 }, basis);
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
