import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyFolder, envelope, startEditing } from '../support/trees.js';

const { site, call, change, at, write, tree } = await startEditing();

const ENCODINGS = [
  { mark: '', node: 'utf8', encoding: undefined },
  { mark: '\ufeff', node: 'utf8', encoding: undefined },
  { mark: '\ufeff', node: 'utf16le', encoding: undefined },
  { mark: '', node: 'latin1', encoding: 'windows-1252' },
] as const;

const words = fc.string({
  unit: fc.constantFrom('a', 'é', ' ', '\t', '$&', '\\', '"'),
  maxLength: 6,
});
const line = fc.record({ text: words, ending: fc.constantFrom('\n', '\r\n') });

test('a random edit changes only its own bytes', async () => {
  const edits = fc.record({
    form: fc.constantFrom(...ENCODINGS),
    lines: fc.array(line, { minLength: 1, maxLength: 7 }),
    pick: fc.nat(),
    context: fc.nat(3),
    added: fc.array(words, { minLength: 1, maxLength: 3 }),
    isUnended: fc.boolean(),
    tool: fc.constantFrom('edit_file', 'apply_patch'),
  });
  const property = fc.asyncProperty(edits, async (example) => {
    const { form, lines, pick, context, isUnended, tool } = example;
    // Numbers make each line unique.
    const texts = lines.map(({ text }, index) => `<${index}>${text}.`);
    const added = example.added.map((text) => `new ${text}`);
    const target = pick % lines.length;
    const bytesOf = (some: string[]) => {
      const whole = some.map((text, index) => text + lines[index].ending).join('');
      return Buffer.from(form.mark + (isUnended ? whole.replace(/\r?\n$/, '') : whole), form.node);
    };
    write({ f: bytesOf(texts) });

    const above = texts.slice(Math.max(0, target - context), target);
    const below = texts.slice(target + 1, target + 1 + context);
    const mark = (sign: string, some: string[]) => some.map((text) => sign + text);
    const old_text = [...above, texts[target], ...below].join('\n');
    const new_text = [...above, ...added, ...below].join('\n');
    const chunk = [
      ...mark(' ', above),
      `-${texts[target]}`,
      ...mark('+', added),
      ...mark(' ', below),
    ];
    const input =
      tool === 'edit_file'
        ? { path: 'f', edits: [{ old_text, new_text }] }
        : { patch: envelope('*** Update File: f', ...chunk) };
    await change(tool, { ...input, encoding: form.encoding });

    const hasNoEnding = isUnended && target === lines.length - 1;
    const ending = (hasNoEnding ? lines[target - 1] : lines[target])?.ending ?? '\n';
    expect(readFileSync(at('f'))).toEqual(bytesOf(texts.with(target, added.join(ending))));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

const path = fc.constantFrom('a', 'b', 'd', 'd/a', 'd/e', 'd/e/f', 'n/m', 'link', 'x.zip', 'x.tgz');
const callOf = (tool: string, input: fc.Arbitrary<object>) => fc.tuple(fc.constant(tool), input);
const managing = callOf(
  'manage_files',
  fc.record({
    op: fc.constantFrom('move', 'move', 'copy', 'link', 'archive', 'extract'),
    path,
    destination: path,
    overwrite: fc.constant(true),
  }),
);
const patchOf = (from: string, to: string) =>
  envelope(`*** Update File: ${from}\n*** Move to: ${to}\n+more`, `*** Add File: ${from}\n+again`);
const anyCall = fc.oneof(
  { weight: 4, arbitrary: managing },
  callOf(
    'write_file',
    fc.record({ path, content: words, mode: fc.constantFrom('overwrite', 'append') }),
  ),
  callOf(
    'edit_file',
    fc.record({ path, edits: fc.constant([{ old_text: 'x', new_text: 'y\nx' }]) }),
  ),
  callOf(
    'apply_patch',
    fc.tuple(path, path).map(([from, to]) => ({ patch: patchOf(from, to) })),
  ),
  callOf('manage_files', fc.record({ op: fc.constant('mkdir'), path })),
  callOf('delete_path', fc.record({ path, recursive: fc.constant(true) })),
  callOf('undo', fc.record({ force: fc.boolean(), pick: fc.nat() })),
);

test('any sequence of changes, undone, gives back the original tree', async () => {
  const toolsThatChanged = new Set<string>();
  const calls = fc.array(anyCall, { minLength: 6, maxLength: 14 });
  const property = fc.asyncProperty(calls, async (sequence) => {
    emptyFolder(site.workspace);
    site.core.database.run('DELETE FROM seen_versions');
    write({ a: 'x\r\n', b: Buffer.from([0, 255]), 'd/a': '\ufeffx', 'd/e/f': 'x\n' });
    mkdirSync(at('d/empty'), 0o700);
    chmodSync(at('d/a'), 0o751);
    symlinkSync('d/e', at('link'));
    await change('manage_files', { op: 'archive', path: 'd', destination: 'x.zip' });

    const made: { id: string; before: object }[] = [];
    for (const [tool, given] of sequence) {
      const { pick, ...input } = given as { pick?: number };
      const earlier = pick === undefined ? {} : { change_id: made[pick % made.length]?.id };
      const before = tree();
      const { facts } = await call(tool, { ...input, ...earlier });
      expect(facts.error).not.toBe('internal');
      expect(facts.change_id ? before : tree()).toEqual(before);
      if (!facts.change_id) continue;
      made.push({ id: facts.change_id, before });
      toolsThatChanged.add(tool);
    }
    for (const { id, before } of made.reverse()) {
      await change('undo', { change_id: id });
      expect(tree()).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(toolsThatChanged.size).toBe(6);
});
