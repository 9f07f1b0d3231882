import { chmodSync, linkSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MAX_EDITED_BYTES } from '../../../src/features/files/editing/replace-text.js';
import { envelope, startEditing } from '../../support/trees.js';

const { site, call, at, write, read, tree } = await startEditing();

const edit = (old_text: string, new_text: string, more = {}) =>
  call('edit_file', { path: 'a.txt', edits: [{ old_text, new_text }], ...more });

test('20 parallel edits of one file all land, through any of its names', async () => {
  const numbers = Array.from({ length: 20 }, (_, index) => index);
  write({ 'a.txt': numbers.map((number) => `<${number}>\n`).join('') });
  linkSync(at('a.txt'), at('hard.txt'));
  symlinkSync('a.txt', at('soft.txt'));
  const names = ['a.txt', 'hard.txt', 'soft.txt'];
  const replies = await Promise.all(
    numbers.map((number) => edit(`<${number}>`, `done ${number}`, { path: names[number % 3] })),
  );
  expect(replies.filter(({ isError }) => isError)).toEqual([]);
  expect(read('a.txt')).toBe(numbers.map((number) => `done ${number}\n`).join(''));
});

test.each([
  ['CRLF', 'a\r\nb\r\nc\r\n', 'a\nb', 'a\nnew\nb', 'a\r\nnew\r\nb\r\nc\r\n'],
  ['one line into two', 'a\nb\r\nc\n', 'b', 'b\nnew', 'a\nb\r\nnew\r\nc\n'],
  ['mixed', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'a\nB\nc\nnew\nd', 'a\r\nB\nc\r\nnew\r\nd\n'],
  ['a BOM', '\ufeffa\r\nb', 'a', 'A', '\ufeffA\r\nb'],
  ['no final newline', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a leading line break', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['CRLF sent to LF', 'a\nb\n', 'a\r\nb', 'a\r\nc', 'a\nc\n'],
  ['dollars', 'price\n', 'price', "$$5 $& $` $' $1", "$$5 $& $` $' $1\n"],
])('keeps every other byte: %s', async (_name, before, oldText, newText, after) => {
  write({ 'a.txt': before });
  expect((await edit(oldText, newText)).facts.replaced).toBe('1');
  expect(read('a.txt')).toBe(after);
});

test.each([
  ['UTF-16LE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'), undefined],
  ['UTF-16BE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(), undefined],
  ['UTF-16 with no mark', (text: string) => Buffer.from(text, 'utf16le'), 'utf-16le'],
  ['Windows-1252', (text: string) => Buffer.from(text, 'latin1'), 'Windows-1252'],
])('keeps %s', async (_name, bytesOf, encoding) => {
  write({ 'a.txt': bytesOf('café\r\nold\r\n') });
  await edit('old', 'über', { encoding });
  expect(readFileSync(at('a.txt'))).toEqual(bytesOf('café\r\nüber\r\n'));
});

test.each([
  ['bytes that are not UTF-8', Buffer.from('café old', 'latin1'), 'new', undefined],
  ['UTF-16 with no mark', Buffer.from('old', 'utf16le'), 'new', undefined],
  ['a character that the encoding lacks', Buffer.from('café old', 'latin1'), '中', 'latin1'],
  ['a byte pair with two spellings', Buffer.from('old \x87\x90', 'latin1'), 'new', 'shift_jis'],
])('names the encoding argument and damages nothing: %s', async (_name, bytes, text, encoding) => {
  write({ 'a.txt': bytes });
  const reply = await edit('old', text, { encoding });
  expect(reply.facts.error).toBe('wrong_encoding');
  expect(reply.body).toContain('"encoding" argument');
  expect(readFileSync(at('a.txt'))).toEqual(bytes);
});

test('text found twice is refused with its places, unless all are wanted', async () => {
  write({ 'a.txt': 'x\r\nsame\r\ny\r\nsame\r\n' });
  expect((await edit('same', 'new')).text).toMatch(/^error=ambiguous_match.*\n.*lines 2, 4\./);
  const edits = [{ old_text: 'same\n', new_text: 'new\n', replace_all: true }];
  expect((await call('edit_file', { path: 'a.txt', edits })).facts.replaced).toBe('2');
  expect(read('a.txt')).toBe('x\r\nnew\r\ny\r\nnew\r\n');
});

test('overlapping places are ambiguous too', async () => {
  write({ 'a.txt': 'aaa' });
  expect((await edit('aa', 'b')).facts.error).toBe('ambiguous_match');
});

test('a near miss shows the closest text', async () => {
  const functions = Array.from(
    { length: 300 },
    (_, n) => `function f${n}() {\n\treturn ${n};\n}\n`,
  );
  write({ 'a.txt': functions.join('') });
  const reply = await edit('function f217() {\n  return 217;', 'x');
  expect(reply.facts.error).toBe('no_match');
  expect(reply.body).toContain('at line 652, is:\nfunction f217() {\n\treturn 217;');
  expect((await edit('zebra quagga', 'x')).body).toContain('Nothing like it');
});

test.each(['port = 80 \nhost = a\n', 'port = 80\rhost = a\r'])(
  'a near miss in %j names the unseen difference',
  async (text) => {
    write({ 'a.txt': text });
    expect((await edit('port = 80\nhost', 'x')).body).toContain(
      'Only spaces, tabs or line breaks differ',
    );
  },
);

test('edits apply in order, and all or none', async () => {
  write({ 'a.txt': 'one' });
  const edits = [
    { old_text: 'one', new_text: 'two' },
    { old_text: 'two', new_text: 'three' },
  ];
  const failed = await call('edit_file', { path: 'a.txt', edits: [...edits, edits[0]] });
  expect(failed.body).toContain('edit 3 in a.txt');
  expect(read('a.txt')).toBe('one');
  await call('edit_file', { path: 'a.txt', edits });
  expect(read('a.txt')).toBe('three');
});

test('an edit and its undo keep the inode, hard links and mode', async () => {
  write({ 'a.txt': 'echo old\n' });
  chmodSync(at('a.txt'), 0o751);
  linkSync(at('a.txt'), at('twin'));
  const { ino, mode } = statSync(at('a.txt'));
  const { facts } = await edit('old', 'much newer');
  expect(statSync(at('a.txt'))).toMatchObject({ ino, mode, nlink: 2 });
  expect(read('twin')).toBe('echo much newer\n');
  await call('undo', { change_id: facts.change_id });
  expect(statSync(at('a.txt'))).toMatchObject({ ino, mode, nlink: 2 });
  expect(read('twin')).toBe('echo old\n');
});

test('a path that is nearly right gets a suggestion', async () => {
  write({ 'src/a.txt': 'x' });
  expect((await edit('x', 'y')).body).toMatch(/Did you mean src.a\.txt/);
});

test('a grant that may not read is told no other names', async () => {
  write({ 'src/a.txt': 'x' });
  const blind = await site.connect(['mcp:patch', 'mcp:write', 'mcp:delete', 'mcp:git']);
  const replies = [
    await blind.call('edit_file', { path: 'a.txt', edits: [{ old_text: 'x', new_text: 'y' }] }),
    await blind.call('apply_patch', { patch: envelope('*** Delete File: a.txt') }),
    await blind.call('manage_files', { op: 'move', path: 'a.txt', destination: 'b.txt' }),
    await blind.call('delete_path', { path: 'a.txt' }),
    await blind.call('git_change', { op: 'checkpoint', workdir: 'a.txt' }),
  ];
  for (const { body } of replies) expect(body).toBe('a.txt does not exist. Check the path.');
});

test('a file or a result past the limit is refused', async () => {
  write({ 'a.txt': 'x'.repeat(1025) });
  const before = tree();
  const edits = [{ old_text: 'x', new_text: 'y'.repeat(32 * 1024), replace_all: true }];
  expect((await call('edit_file', { path: 'a.txt', edits })).facts.error).toBe('too_large');
  expect(tree()).toEqual(before);
  truncateSync(at('a.txt'), MAX_EDITED_BYTES + 1);
  expect((await edit('x', 'y')).facts.error).toBe('too_large');
});

test('a failed match quotes the file only to a connection that may read it', async () => {
  write({ 'a.txt': 'the launch code is 4711\n' });
  const blind = await site.connect(['mcp:patch']);
  const edits = [{ old_text: 'the launch code is 0000', new_text: '' }];
  const patch = envelope('*** Update File: a.txt', '-the launch code is 0000');
  for (const [tool, input] of [
    ['edit_file', { path: 'a.txt', edits }],
    ['apply_patch', { patch }],
  ] as const) {
    expect((await call(tool, input)).text).toContain('is 4711');
    const { facts, text } = await blind.call(tool, input);
    expect(facts.error).toBe('no_match');
    expect(text).not.toContain('is 4711');
  }
});
