import { describe, expect, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { expectOutput, isAlive, nodeScript, runToEnd, startJob } from '../../support/jobs.js';

const gateway = await startGateway({
  policy: { rules: { deny: [{ command: 'echo forbidden' }] } },
});
const client = await gateway.connect();
const type = (job_id: string, chars: string) =>
  client.call('write_stdin', { job_id, chars, yield_time_ms: 0 });

async function openShell() {
  const input = { argv: ['bash', '--norc'], tty: true, env: { PS1: 'ready> ' } };
  return (await startJob(client, input, 'ready>')).job_id;
}

describe('a shell on a terminal', () => {
  test('keeps its state, and ends with its exit code', async () => {
    const job_id = await openShell();
    await type(job_id, 'word=文件é; cd /\n');
    await type(job_id, 'echo "$word in $PWD"\n');
    expect(await expectOutput(client, job_id, '^文件é in /$')).not.toContain('\x1b');
    await type(job_id, 'exit 7\n');
    expect((await client.call('read_job', { job_id })).facts.exit_code).toBe('7');
    expect((await type(job_id, 'a')).facts.error).toBe('job_ended');
  });

  test('takes Ctrl-C, and carries on', async () => {
    const job_id = await openShell();
    await type(job_id, "sh -c 'echo asleep; exec sleep 600'\n");
    await expectOutput(client, job_id, '^asleep');
    await type(job_id, '\x03');
    await expectOutput(client, job_id, '\\^C\\s+ready>');
    await type(job_id, 'echo code=$?\n');
    await expectOutput(client, job_id, 'code=130');
  });

  test('is stopped with its background jobs', async () => {
    const job_id = await openShell();
    await type(job_id, 'nohup sleep 600 > /dev/null 2>&1 & echo pid=$!\n');
    const pid = /pid=(\d+)/.exec(await expectOutput(client, job_id, 'pid=\\d+\\s'))?.[1] ?? '';
    expect(isAlive(pid)).toBe(true);
    expect((await client.call('stop_job', { job_id })).facts.status).toBe('stopped');
    expect(isAlive(pid)).toBe(false);
  });

  test("obeys the owner's rules, even for a line typed in parts", async () => {
    const job_id = await openShell();
    expect((await type(job_id, 'echo forbidden\n')).facts.error).toBe('denied_by_rule');
    await type(job_id, 'echo forx\x7f');
    expect((await type(job_id, 'bidden\r')).facts.error).toBe('denied_by_rule');
    expect((await type(job_id, '\x03')).isError).toBe(false);
    expect((await type(job_id, 'echo fine\n')).isError).toBe(false);
    const direct = await runToEnd(client, { argv: ['echo', 'forbidden'] });
    expect(direct.facts.error).toBe('denied_by_rule');
  });
});

test('a prompt is shown and answered', async () => {
  const cmd = 'printf "Name? "; read name; echo "Hello $name"';
  const { job_id, output } = await startJob(client, { cmd, tty: true }, 'Name');
  const reply = await client.call('write_stdin', { job_id, chars: 'Ada\n', yield_time_ms: 40_000 });
  expect([output, reply.body, reply.facts.exit_code]).toEqual(['Name?', 'Ada\nHello Ada', '0']);
});

test('a full-screen program is shown as its screen, and gets answers and arrow keys', async () => {
  const script = String.raw`
    process.stdin.setRawMode(true).on('data', (keys) => {
      process.stdout.write('\x1b[3;1H\x1b[Kgot ' + keys.toString().slice(1));
    });
    process.stdout.write('\x1b[?1049h\x1b[?1h\x1b[2;5Hmenu\x1b[6n');`;
  const { job_id } = await startJob(client, { ...nodeScript(script), tty: true }, 'got \\[2;9R');
  await type(job_id, '\x1b[B');
  await expectOutput(client, job_id, 'got OB');
  const { facts, body } = await client.call('read_job', { job_id, yield_time_ms: 0 });
  expect([facts.view, body]).toEqual(['screen', '\n    menu\ngot OB']);
});

test('a flood on a terminal gives its head and its tail', async () => {
  const { body } = await runToEnd(client, { cmd: 'seq 100000', tty: true });
  expect(body).toMatch(/^1\n2\n[\s\S]*left out[\s\S]*\n99999\n100000$/);
});

test('a job without a terminal takes no input', async () => {
  const { job_id } = await startJob(client, { cmd: 'echo up; sleep 600' }, 'up');
  expect((await type(job_id, 'a')).facts.error).toBe('no_terminal');
});
