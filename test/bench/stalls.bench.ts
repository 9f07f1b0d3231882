import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { startGateway, type TestGateway } from '../support/gateway.js';
import { envelope } from '../support/trees.js';
import { prepareRequest } from './load.js';
import { expectFigure, milliseconds } from './measure.js';

const LINES = 600_000;
const lineOf = (number: number) => `<${number}> ${'word '.repeat(8)}end`;
/** About 31 MB. */
const TEXT = Array.from({ length: LINES }, (_, number) => `${lineOf(number)}\r\n`).join('');

/** A gateway for one load, so that its peak memory is that load's. */
async function start(files: Record<string, string | Buffer>) {
  const gateway = await startGateway();
  const [loader, reader] = [await gateway.grant(), await gateway.grant(['mcp:read'])];
  const prepare = (name: string, input: object, expected: string, token = loader.token) =>
    prepareRequest(gateway.url, token, 'tools/call', { name, arguments: input }, expected, 200);
  gateway.write({ 'probe.txt': 'PROBE' });
  const probe = prepare('read_file', { path: 'probe.txt' }, 'PROBE', reader.token);
  await prepare('write_file', { path: 'warm', content: '' }, 'change_id')();
  await probe();
  gateway.write(files);
  return { gateway, prepare, probe };
}

/** The longest wait of another client that reads every 10 ms, and the kernel's peak for the gateway. */
async function expectResponsive(
  name: string,
  { gateway, probe }: { gateway: TestGateway; probe: () => Promise<void> },
  load: () => Promise<unknown>,
) {
  const waits: number[] = [];
  const done = new AbortController();
  const probing = (async () => {
    while (!done.signal.aborted) {
      waits.push(await milliseconds(probe));
      await sleep(10);
    }
  })();
  const elapsed = await milliseconds(load).finally(() => done.abort());
  await probing;
  const status = readFileSync(`/proc/${gateway.pid()}/status`, 'utf8');
  const peak = Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024;
  const basis = `${waits.length} reads in ${(elapsed / 1000).toFixed(1)} s`;
  expectFigure(`${name}: longest read`, Math.max(...waits), ' ms', { atMost: 250 }, basis);
  expectFigure(`${name}: peak memory`, peak, ' MB', { atMost: 500 });
  await gateway.kill();
}

const editOf = (line: number) => ({
  old_text: `end\n<${line}>`,
  new_text: `end\na new line\n<${line}>`,
});

test.each([
  ['ASCII', ''],
  ['two bytes a character in memory', '中'],
])('100 edits of a 30 MB CRLF file, %s', async (kind, first) => {
  const site = await start({ text: first + TEXT });
  const edits = Array.from({ length: 100 }, (_, n) => editOf(n * 5000 + 1));
  const edit = site.prepare('edit_file', { path: 'text', edits }, 'replaced=100');
  await expectResponsive(`100 edits (${kind})`, site, edit);
});

test('a patch of 5,000 inexact hunks on that file', async () => {
  const site = await start({ text: TEXT });
  const hunks = Array.from({ length: 5000 }, (_, n) => `@@\n-  ${lineOf(n * 100)}\n+changed`);
  const patch = envelope('*** Update File: text', ...hunks);
  await expectResponsive('5,000 hunks', site, site.prepare('apply_patch', { patch }, 'change_id'));
});

test('ten one-line edits of that file', async () => {
  const site = await start({ text: TEXT });
  await expectResponsive('ten edits', site, async () => {
    for (let n = 0; n < 10; n++) {
      await site.prepare(
        'edit_file',
        { path: 'text', edits: [editOf(n * 50_000 + 1)] },
        'change_id',
      )();
    }
  });
  const folder = join(site.gateway.home, 'versions');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const stored = names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  expectFigure('ten edits: stored', stored / 1024 ** 2, ' MB', { atMost: 50 });
});

test('200 searches at once', async () => {
  const files = Array.from({ length: 1000 }, (_, n) => [`src/${n % 20}/${n}.ts`, lineOf(n)]);
  const site = await start(Object.fromEntries(files));
  const search = site.prepare('search_files', { query: 'word' }, 'matches=100');
  await expectResponsive('200 searches', site, () =>
    Promise.all(Array.from({ length: 200 }, search)),
  );
});

test('four pictures of 96 megapixels at once', async () => {
  const create = { width: 12_000, height: 8000, channels: 3, background: 'red' } as const;
  const picture = await sharp({ create }).jpeg({ progressive: true }).toBuffer();
  const site = await start({ picture });
  const read = site.prepare('read_file', { path: 'picture' }, 'shown=1568x1045');
  await expectResponsive('four pictures', site, () => Promise.all(Array.from({ length: 4 }, read)));
});

test('deleting a folder of 19,000 files', async () => {
  const files = Array.from({ length: 19_000 }, (_, n) => [`many/${n}.js`, lineOf(n)]);
  const site = await start(Object.fromEntries(files));
  const remove = site.prepare('delete_path', { path: 'many', recursive: true }, 'change_id');
  await expectResponsive('19,000 files deleted', site, remove);
});

test('pruning a million journal rows', async () => {
  const site = await start({});
  await site.gateway.kill();
  const { database } = site.gateway.records();
  database.run('DELETE FROM journal');
  database.run(
    `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000000)
     INSERT INTO journal (at, kind, tool, outcome, arguments)
     SELECT n, 'call', 'read_file', 'ok', '{"path":"src/features/files/read-file.ts"}' FROM numbers`,
  );
  database.connection.pragma('wal_checkpoint(TRUNCATE)');
  const oldest = () => database.get<{ at: number }>('SELECT at FROM journal ORDER BY id LIMIT 1');
  // Pruning begins a second after the start, which leaves time to load the reading tools.
  await site.gateway.start();
  await site.probe();
  expect(oldest()?.at, 'pruning began before the measurement').toBe(1);
  await expectResponsive('a million rows pruned', site, async () => {
    while ((oldest()?.at ?? Infinity) <= 1_000_000) await sleep(100);
  });
});
