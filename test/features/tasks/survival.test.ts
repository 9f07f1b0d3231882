import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { serveOnLoopback } from '../../support/loopback.js';
import {
  createRepository,
  holdUntil,
  linesOf,
  note,
  SLOW_POLL,
  planTask,
  script,
  storesOf,
} from './plans.js';

const gateway = await startGateway({
  ownProcess: true,
  policy: { rules: { ask: [{ tool: 'git_change' }] } },
});
const client = await gateway.connect();

test('five steps with one approval survive kill -9, run once each, and close with evidence', async () => {
  gateway.write({ 'app/sum.js': 'module.exports = (a, b) => a - b;\n' });
  const git = await createRepository(gateway, 'app');
  const edits = [{ old_text: 'a - b', new_text: 'a + b' }];
  const tests = 'assert.equal(require("./sum.js")(1, 2), 3); console.log("1 passed");';
  const commit = { op: 'commit', workdir: 'app', paths: ['sum.js', 'NEWS'], message: 'Mend sum' };
  const task = await planTask(
    client,
    [
      {
        id: 'edit',
        tool: 'edit_file',
        arguments: { path: 'app/sum.js', edits },
        check: { path: 'app/sum.js', contains: 'a + b' },
      },
      {
        id: 'news',
        tool: 'write_file',
        arguments: { path: 'app/NEWS', content: 'Mended.\n', mode: 'append' },
      },
      script(
        'test',
        note('../runs', 'test') + tests + holdUntil('../go'),
        { check: { contains: '1 passed' } },
        'app',
      ),
      { id: 'commit', tool: 'git_change', arguments: commit },
      script('announce', note('runs', 'announce')),
    ],
    [{ cmd: 'git status --porcelain', workdir: 'app', contains: 'sum.js', absent: true }],
  );

  await task.start();
  await expect.poll(() => linesOf(gateway, 'runs'), SLOW_POLL).toEqual(['test']);
  await gateway.restart();
  gateway.write({ go: '' });
  await expect.poll(task.status, SLOW_POLL).toBe('waiting');
  const { approval_id, next_step } = (await task.show()).facts;
  expect(next_step).toBe('commit');

  await gateway.restart();
  expect((await gateway.cli(['approve', approval_id])).exitCode).toBe(0);
  await expect.poll(task.status, SLOW_POLL).toBe('ready');
  const closed = await task.run({ op: 'close' });

  expect(closed.facts).toMatchObject({ status: 'done', steps: '5/5' });
  expect(closed.body).toMatch(/step_id=test \S+ status=verified\n.*exit_code=0/);
  expect(closed.body).toContain('criterion=1 status=passed');
  expect(linesOf(gateway, 'runs')).toEqual(['test', 'announce']);
  expect(linesOf(gateway, 'app/NEWS')).toEqual(['Mended.']);
  expect(await git('log', '--format=%s')).toBe('Mend sum\nStart');
  expect(gateway.journal().filter(({ tool }) => tool === 'edit_file')).toHaveLength(1);
});

test('a job is found again even if the gateway died before it had noted the job', async () => {
  const task = await planTask(client, [script('job', note('once', 'ran') + holdUntil('finish'))]);
  await task.start();
  await expect.poll(() => linesOf(gateway, 'once'), SLOW_POLL).toEqual(['ran']);
  await gateway.kill();
  const { tasks } = storesOf(gateway);
  const [step] = tasks.steps(task.id);
  tasks.saveStep(task.id, { ...step, progress: { ...step.progress, jobId: undefined } });

  await gateway.start();
  gateway.write({ finish: '' });
  expect((await task.run()).facts.status).toBe('ready');
  expect(linesOf(gateway, 'once')).toEqual(['ran']);
});

test('a paused gateway holds a task, which goes on after resume', async () => {
  const first = script('first', note('paused', 'first') + holdUntil('unhold'));
  const task = await planTask(client, [first, script('second', note('paused', 'second'))]);
  await task.start();
  await expect.poll(() => linesOf(gateway, 'paused'), SLOW_POLL).toEqual(['first']);
  await gateway.cli(['pause']);
  gateway.write({ unhold: '' });
  const shown = async () => (await gateway.cli(['task', 'show', task.id])).stdout;
  await expect.poll(shown, SLOW_POLL).toContain('Gatehouse is paused');
  expect(linesOf(gateway, 'paused')).toEqual(['first']);

  await gateway.restart('SIGTERM');
  await gateway.cli(['resume']);
  expect((await task.run()).facts.status).toBe('ready');
});

test('a step of unknown outcome is repeated only when it is requeued', async () => {
  let payments = 0;
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'bank', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: [{ name: 'pay', inputSchema: { type: 'object' } }],
    }));
    server.setRequestHandler('tools/call', () =>
      ++payments === 1 ? new Promise(() => {}) : { content: [] },
    );
    return server;
  });
  const { url } = await serveOnLoopback(toNodeHandler(handler));
  gateway.setPolicy({ servers: { bank: { url } } });
  const task = await planTask(await gateway.connect(['mcp:tasks', 'mcp:server:bank']), [
    { id: 'pay', tool: 'bank__pay' },
  ]);
  await task.start();
  await expect.poll(() => payments, SLOW_POLL).toBe(1);

  await gateway.restart();
  await expect.poll(task.status, SLOW_POLL).toBe('failed');
  expect((await task.run()).body).toContain('step_id=pay tool=bank__pay status=unknown');
  expect(payments).toBe(1);
  await task.edit({ requeue: ['pay'] });
  expect((await task.run()).facts.status).toBe('ready');
  expect(payments).toBe(2);
});

test('a server that fails inside a call is journalled unknown, and a polled check stops', async () => {
  let payments = 0;
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'till', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: [{ name: 'pay', inputSchema: { type: 'object' } }],
    }));
    server.setRequestHandler('tools/call', () => {
      throw new Error(`No receipt for payment ${++payments}`);
    });
    return server;
  });
  const { url } = await serveOnLoopback(toNodeHandler(handler));
  gateway.setPolicy({ servers: { till: { url } } });
  const payer = await gateway.connect(['mcp:tasks', 'mcp:read', 'mcp:server:till']);
  const check = { tool: 'till__pay', poll_ms: 5000 };
  const task = await planTask(payer, [{ id: 'look', tool: 'workspace_info', check }]);
  expect((await task.run()).body).toContain('may or may not have taken effect');
  expect(payments).toBe(1);
  expect(gateway.journal().find(({ tool }) => tool === 'till__pay')?.outcome).toBe('unknown');
});
