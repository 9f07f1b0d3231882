import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { expect, test } from 'vitest';
import { postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { expectFigure, extraMegabytes, interleave, milliseconds } from './measure.js';

const gateway = await startGateway();
const client = await gateway.connect();
const source = readFileSync(new URL('../../src/policy/guard.ts', import.meta.url), 'utf8');
const fourKilobytes = source.slice(0, 4096);

const project = join(gateway.workspace, 'project');
for (let index = 0; index < 25_000; index++) {
  const marker = index % 1000 === 0 ? 'rare_marker' : 'ordinary';
  const path = `project/package-${index % 50}/folder-${index % 500}/file-${index}.ts`;
  gateway.write({ [path]: `// ${index} ${marker}\n${fourKilobytes}` });
}
gateway.write({ 'project/package.json': '{}', 'small.ts': fourKilobytes });

test('search on 25,000 files', async () => {
  const times = await interleave(21, {
    bare: () =>
      milliseconds(async () => {
        const child = spawn(rgPath, ['--line-number', 'rare_marker', '.'], { cwd: project });
        child.stdout.resume();
        expect((await once(child, 'close'))[0]).toBe(0);
      }),
    gatehouse: () =>
      milliseconds(async () => {
        const reply = await client.call('search_files', { path: 'project', query: 'rare_marker' });
        expect(reply.facts.matches).toBe('25');
      }),
  });
  const basis = `${times.gatehouse.toFixed(0)} ms against ${times.bare.toFixed(0)} ms`;
  expectFigure(
    'search against bare ripgrep',
    times.gatehouse / times.bare,
    '×',
    { atMost: 1.2 },
    basis,
  );
});

test.skipIf(process.platform !== 'linux')('memory for very large files', async () => {
  const megabyte = `${'2026-01-01T00:00:00Z INFO request served'.padEnd(63)}\n`.repeat(16_384);
  for (let count = 0; count < 1024; count++)
    appendFileSync(join(gateway.workspace, 'huge.log'), megabyte);
  gateway.write({ 'line.json': 'x'.repeat(50 * 1024 ** 2) });
  await client.call('read_file', { path: 'small.ts' });

  for (const [measure, input] of [
    ['head of a 1 GB file', { path: 'huge.log' }],
    ['tail of a 1 GB file', { path: 'huge.log', offset: -100 }],
    ['line 8,000,000 of a 1 GB file', { path: 'huge.log', offset: 8_000_000 }],
    ['a 50 MB line', { path: 'line.json' }],
    ['a 50 MB line, from the end', { path: 'line.json', offset: -1 }],
  ] as const) {
    let time = 0;
    const extra = await extraMegabytes([gateway.pid()], async () => {
      time = await milliseconds(async () => {
        expect((await client.call('read_file', input)).body.length).toBeGreaterThan(6000);
      });
    });
    expectFigure(
      `extra memory, ${measure}`,
      extra,
      ' MB',
      { atMost: 50 },
      `in ${time.toFixed(0)} ms`,
    );
  }
});

test('size of the reply that carries a 4 KB file', async () => {
  const params = { name: 'read_file', arguments: { path: 'small.ts' } };
  const body = await (await postRpc(gateway.url, client.token, 'tools/call', params)).text();
  expect(body).toContain(JSON.stringify(fourKilobytes).slice(1, -1));
  const ratio = Buffer.byteLength(body) / Buffer.byteLength(fourKilobytes);
  expectFigure('HTTP body against the 4 KB file', ratio, '×', { atMost: 1.15 });
});

test('checkpoints of 25,000 files', async () => {
  const take = async () => {
    const { facts } = await client.call('git_change', { op: 'checkpoint', workdir: 'project' });
    expect(facts.files).toBe('25001');
  };
  const first = await milliseconds(take);
  gateway.write({ 'project/package.json': '{ }' });
  // The first call took two: its automatic one, and the one that it asked for.
  const later = await milliseconds(take);
  expectFigure('first checkpoint of 25,000 files', first / 1000, ' s', { atMost: 20 });
  expectFigure('later checkpoint of 25,000 files', later / 1000, ' s', { atMost: 2 });
});
