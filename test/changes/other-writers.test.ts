import { appendFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { envelope, startEditing } from '../support/trees.js';

/** Runs around each system call of a write, which is where another program can get in. */
const gaps = vi.hoisted(() => ({ run: (_call: string): void => {} }));

vi.mock('node:fs', async (importOriginal) => {
  const real = await importOriginal<typeof import('node:fs')>();
  return {
    ...real,
    writeSync(...parts: Parameters<typeof real.writeSync>) {
      gaps.run('before write');
      const written = real.writeSync(...parts);
      gaps.run('after write');
      return written;
    },
    fstatSync(...parts: Parameters<typeof real.fstatSync>) {
      gaps.run('before fstat');
      return real.fstatSync(...parts);
    },
  };
});

const { call, change, at, write, read } = await startEditing();

const append = (content: string, more = {}) =>
  call('write_file', { path: 'log', content, mode: 'append', ...more });
const edit = (old_text: string, new_text: string) =>
  call('edit_file', { path: 'log', edits: [{ old_text, new_text }] });

/** Another program acts in the first gaps of one kind. */
function intrude(gap: RegExp, act: (count: number) => void, times = 1) {
  let count = 0;
  gaps.run = (name) => {
    if (gap.test(name) && count < times) act(++count);
  };
}
const appendLine = (count: number) => appendFileSync(at('log'), `other ${count}\n`);

beforeEach(() => {
  gaps.run = () => {};
  write({ log: 'head\n' });
});

test('an append lands between the lines of another program, and its undo takes only itself', async () => {
  intrude(/write/, appendLine, 2);
  // The same bytes occur in the other program's lines, so only the true offset will do.
  const { facts } = await append('er');
  expect(read('log')).toBe('head\nother 1\nerother 2\n');
  intrude(/write/, (count) => appendLine(count + 2), 2);
  await change('undo', { change_id: facts.change_id });
  expect(read('log')).toBe('head\nother 1\nother 2\nother 3\nother 4\n');
});

test('a forced undo of an append that is gone leaves the lines in its place', async () => {
  const { facts } = await append('my long line\n');
  write({ log: 'head\nother\n' });
  const reply = await call('undo', { change_id: facts.change_id, force: true });
  expect([reply.facts.error, read('log')]).toEqual(['conflict', 'head\nother\n']);
});

test('an append with if_version is refused if the file grows during the call', async () => {
  const { version } = (await call('read_file', { path: 'log' })).facts;
  intrude(/fstat/, appendLine);
  expect((await append('mine\n', { if_version: version })).facts.error).toBe('stale');
  expect(read('log')).toBe('head\nother 1\n');
});

test.each([
  ['grows', 'a longer head', 0],
  ['keeps its size', 'HEAD', 0],
  ['shrinks', 'h', 0],
  ['is large and grows', 'a longer head', 2_000_000],
  ['is large and shrinks', 'h', 2_000_000],
])('lines appended while a file is rewritten and %s all stay', async (_name, head, padding) => {
  const body = 'x'.repeat(padding);
  write({ log: `head\n${body}` });
  let lines = '';
  const act = (count: number) => {
    appendLine(count);
    lines += `other ${count}\n`;
  };
  intrude(/write/, act, 12);
  expect((await edit('head', head)).isError).toBe(false);
  expect(lines).toContain('other 2');
  expect(read('log').replace(body, '')).toBe(`${head}\n${lines}`);
});

test('a save after the file was opened, with the same size, is not overwritten', async () => {
  intrude(/fstat/, () => writeFileSync(at('log'), 'mine\n'));
  expect((await edit('head', 'HEAD')).facts.error).toBe('stale');
  expect(read('log')).toBe('mine\n');
});

test("an editor's save by renaming wins, and the edit is not reported as made", async () => {
  write({ saved: 'from the editor\n' });
  intrude(/before write/, () => renameSync(at('saved'), at('log')));
  expect((await edit('head', 'HEAD')).facts.error).toBe('stale');
  expect(read('log')).toBe('from the editor\n');
});

test('the rollback of a failed patch keeps lines appended to its earlier file', async () => {
  write({ second: 'two\n' });
  intrude(/after write/, (count) => {
    appendLine(count);
    writeFileSync(at('second'), 'saved by the owner\n');
  });
  const patch = envelope('*** Update File: log\n-head\n+HEAD', '*** Update File: second\n-two\n+2');
  expect((await call('apply_patch', { patch })).facts.error).toBe('stale');
  expect([read('log'), statSync(at('second')).size]).toEqual(['head\nother 1\n', 19]);
});
