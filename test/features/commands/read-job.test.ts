import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JobPaths } from '../../../src/jobs/paths.js';
import { startGateway } from '../../support/gateway.js';
import { expectOutput, nodeScript, runToEnd, startJob } from '../../support/jobs.js';

const gateway = await startGateway();
const client = await gateway.connect();
const read = (input: object) => client.call('read_job', input);
const untilFile = (name: string) => `while [ ! -e ${name} ]; do sleep 0.05; done`;

test('a command that keeps printing needs one wait, which ends with the command', async () => {
  const cmd = 'for i in $(seq 12); do echo tick $i; sleep 0.1; done; exit 4';
  const first = await client.call('exec_command', { cmd, yield_time_ms: 0 });
  const second = await read({ job_id: first.facts.job_id });
  expect(second.facts).toMatchObject({ status: 'exited', exit_code: '4' });
  expect(`${first.body}\n${second.body}`.match(/tick/g)).toHaveLength(12);
});

test('until waits for its pattern, and the next read goes on from there', async () => {
  const cmd = `${untilFile('one')}; echo ready on 3000; ${untilFile('two')}; echo bye`;
  const { job_id } = (await client.call('exec_command', { cmd, yield_time_ms: 0 })).facts;
  expect((await read({ job_id, until: 'ready', yield_time_ms: 50 })).facts.matched).toBe('false');
  gateway.write({ one: '' });
  const ready = await read({ job_id, until: 'on \\d+$' });
  expect([ready.facts.status, ready.body]).toEqual(['running', 'ready on 3000']);
  gateway.write({ two: '' });
  expect((await read({ job_id })).body).toBe('bye');
});

test('a character split across two writes stays intact', async () => {
  const cmd = `printf 'a \\346\\226'; ${untilFile('rest')}; printf '\\207件é'`;
  const { job_id, output } = await startJob(client, { cmd }, 'a ');
  gateway.write({ rest: '' });
  expect([output, (await read({ job_id })).body]).toEqual(['a', '文件é']);
});

test('colours and redraws are gone, however many there were', async () => {
  const script = String.raw`
    for (let i = 0; i <= 20000; i++) fs.writeSync(1, '\r\x1b[K\x1b[32m' + i + ' files\x1b[0m');
    console.log('\ndone');`;
  expect((await runToEnd(client, nodeScript(script))).body).toBe('20000 files\ndone');
});

test('long output gives head and tail, and pages give every line once', async () => {
  const lines = Array.from({ length: 9000 }, (_, index) => `文件 ${index}`);
  gateway.write({ 'lines.txt': lines.join('\n') });
  const { facts, body, text } = await runToEnd(client, { cmd: 'cat lines.txt' });
  expect(body).toMatch(/^文件 0\n[\s\S]*\d\n\[\d+ bytes left out.*\]\n文件 [\s\S]*文件 8999$/);
  expect(text.length).toBeLessThanOrEqual(20_000);
  const shownBytes = Buffer.byteLength(body.replace(/\[.*\]\n/, ''));
  expect(shownBytes + Number(facts.omitted_bytes)).toBe(Number(facts.next_offset));

  const pages: string[] = [];
  for (let offset = 0; offset < Number(facts.next_offset);) {
    const page = await read({ job_id: facts.job_id, offset });
    pages.push(page.body);
    offset = Number(page.facts.next_offset);
  }
  expect(pages.join('\n')).toBe(lines.join('\n'));
});

test('500 MB of output finishes, on a capped disk, and the gap is named', async () => {
  const cmd = 'echo first; yes 0123456789 | head -c 500000006; echo; echo last';
  const { job_id } = (await client.call('exec_command', { cmd, yield_time_ms: 0 })).facts;
  const { facts, body } = await read({ job_id });
  expect(facts).toMatchObject({ exit_code: '0', next_offset: '500000018' });
  expect(Number(facts.omitted_bytes)).toBeGreaterThan(499_000_000);
  expect(body).toMatch(/\nlast$/);
  await expectOutput(client, job_id, '^first$');

  const folder = new JobPaths(gateway.home).folder(job_id);
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(40 * 1024 * 1024);
  expect((await read({ job_id, offset: 250_000_000 })).body).toMatch(/^\[\d+ bytes here were not/);
});

test('a grant sees only its own jobs', async () => {
  const [owner, other] = [await gateway.connect(), await gateway.connect()];
  const { job_id } = await startJob(owner, { cmd: 'echo up; sleep 600', tty: true }, 'up');
  expect((await owner.call('read_job')).text).toMatch(
    new RegExp(
      `^jobs=1 running=1\njob_id=${job_id} status=running .*command="echo up; sleep 600"$`,
    ),
  );
  expect((await other.call('read_job')).text).toBe('jobs=0 running=0');
  for (const [tool, input] of [
    ['read_job'],
    ['stop_job'],
    ['write_stdin', { chars: 'a' }],
  ] as const) {
    expect((await other.call(tool, { job_id, ...input })).facts.error).toBe('not_found');
  }
});

test.each([
  [{ job_id: '../../keys' }, 'not_found'],
  [{ until: '(' }, 'invalid_arguments'],
  [{ until: '(0+)+x', offset: 0 }, 'slow_pattern'],
  [{ offset: 62 }, 'invalid_arguments'],
])('%j gets a plain error', async (input, error) => {
  const { job_id } = (await runToEnd(client, { cmd: "printf '%060d\\n' 0" })).facts;
  expect((await read({ job_id, ...input })).facts.error).toBe(error);
});
