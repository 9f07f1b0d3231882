import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';

const gateway = await startGateway({
  policy: (path) => ({ workspaces: [{ path, deny: ['app/private'], allow: ['demo/.env'] }] }),
});
const client = await gateway.connect(['mcp:read']);
const search = (input: object) => client.call('search_files', { path: 'app', ...input });
gateway.write({
  'app/.gitignore': 'built.ts\n',
  'app/built.ts': 'needle',
  'app/src/a.ts': 'before\r\nconst Needle = f(1);\r\nafter\r\n',
  'app/b.md': 'a needle --files\n',
  'app/.github/ci.yml': 'workflow',
  'app/.git/config': 'needle',
  'app/.env': 'needle=hunter2',
  'app/src/server.KEY': 'needle hunter2',
  'app/private/notes.txt': 'needle hunter2',
  'demo/.env': 'needle=shown',
});

test('finds plain text, honouring ignore files', async () => {
  const { facts, body } = await search({ query: 'needle' });
  expect(body).toBe('app/b.md:1:a needle --files\napp/src/a.ts:2:const Needle = f(1);');
  expect(facts).toEqual({ matches: '2', files: '2' });
  expect((await search({ query: 'Needle' })).facts.matches).toBe('1');
  expect((await search({ query: 'f(1' })).facts.matches).toBe('1');
  expect((await search({ query: 'workflow' })).facts.matches).toBe('1');
  expect((await search({ query: 'needle', ignored: true })).body).toContain('built.ts');
});

test('finds by name, or by both, and a glob does not bring ignored files back', async () => {
  expect((await search({ glob: '*.TS' })).body).toBe('app/src/a.ts');
  expect((await search({ glob: 'src/**' })).body).toBe('app/src/a.ts');
  expect((await search({ glob: '**/*.{md,yml}' })).facts.files).toBe('2');
  expect((await search({ query: 'needle', glob: '!*.ts' })).body).toMatch(/^app.b.md[^\n]*$/);
});

test('takes a regex and context, in one file too', async () => {
  const { body } = await search({
    path: 'app/src/a.ts',
    query: '\\d\\);$',
    regex: true,
    context: 1,
  });
  expect(body.split('\n')).toEqual([
    'app/src/a.ts-1-before',
    'app/src/a.ts:2:const Needle = f(1);',
    'app/src/a.ts-3-after',
  ]);
  expect((await search({ query: '(', regex: true })).text).toMatch(/^error=[^]*unclosed group/);
});

test('a query is never an option', async () => {
  expect((await search({ query: '--files' })).body).toBe('app/b.md:1:a needle --files');
});

test('secrets, denied files and what links lead to are absent', async () => {
  writeFileSync(join(gateway.user, 'outside.txt'), 'hunter2');
  symlinkSync(gateway.user, join(gateway.workspace, 'app/out'), 'junction');
  for (const input of [{ query: 'hunter2' }, { glob: '.env' }, { query: 'e', glob: '*.key' }]) {
    expect((await search({ ...input, ignored: true })).facts.matches).toBe('0');
  }
  expect((await search({ path: 'demo', query: 'needle' })).body).toContain('shown');
});

test.skipIf(process.platform === 'win32')(
  'odd names and binary files confuse nothing',
  async () => {
    gateway.write({
      'odd/two\nlines.txt': 'needle',
      'odd/late.bin': `needle\n${'x\n'.repeat(100_000)}\0`,
      'odd/z.txt': 'needle',
    });
    const { body } = await search({ path: 'odd', query: 'needle' });
    expect(body.split('\n')).toEqual([
      'odd/late.bin:1:needle',
      'odd/two\\u000alines.txt:1:needle',
      'odd/z.txt:1:needle',
    ]);
    gateway.write({ 'odd/early.bin': '\0needle' });
    expect((await search({ path: 'odd/early.bin', query: 'needle' })).body).toBe('odd/early.bin');
  },
);

test('a million hits stop at the limit, or at the size of a reply', async () => {
  gateway.write({ 'many/hits.log': 'hit: one line of a long and repetitive log\n'.repeat(1e6) });
  const limited = await search({ path: 'many', query: 'hit', limit: 7 });
  expect(limited.facts).toMatchObject({ matches: '7', stopped: 'limit' });
  const full = await search({ path: 'many', query: 'hit', limit: 1000 });
  expect(full.facts.stopped).toBe('size');
  expect(full.text).not.toContain('left out');
  expect((await search({ query: 'needle', limit: 2 })).facts.stopped).toBeUndefined();
});

test('a match in a 50 MB line is cut short, and says where to read it', async () => {
  gateway.write({ 'wide/min.js': `top\n${'x'.repeat(50_000_000)}needle();` });
  const { text } = await search({ path: 'wide', query: 'needle' });
  expect(text.length).toBeLessThan(500);
  const start_byte = Number(/start_byte=(\d+)/.exec(text)?.[1]);
  const { body } = await client.call('read_file', { path: 'wide/min.js', start_byte });
  expect(body).toBe('needle();');
});

test('a pattern that was searched as plain text says so', async () => {
  expect((await search({ query: 'needle|pin' })).body).toContain('set regex=true');
  expect((await search({ query: 'absent' })).body).not.toContain('regex');
});
