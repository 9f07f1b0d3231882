import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEnvFile, updateEnvFile } from '../../src/config/env-file.js';
import { temporaryFolder } from '../support/cleanup.js';

const path = join(temporaryFolder(), '.env');

test.each([
  ['# A=example\nA=1 # why\n\nB=2', '# A=example\nA=new # why\n\nB=2\n'],
  ['export a="x # y"  # why\r\n', 'export a=new  # why\r\n'],
  ['A= # why\n', 'A=new # why\n'],
  ['A=1\nA=2\n', 'A=new\nA=new\n'],
  ['AA=1\n', 'AA=1\nA=new\n'],
])('sets a value in %j and keeps the rest', (before, after) => {
  writeFileSync(path, before);
  updateEnvFile(path, { A: 'new' });
  expect(readFileSync(path, 'utf8')).toBe(after);
});

test('a value is read back as it was written', () => {
  const unit = fc.constantFrom('a', 'n', 'é', ' ', '#', '\\', "'", '"', '$', '=');
  const property = fc.property(fc.string({ unit }), (value) => {
    writeFileSync(path, 'A=old # note\n');
    updateEnvFile(path, { A: value });
    expect(readEnvFile(path)).toEqual({ A: value });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a value that would add a line is refused', () => {
  writeFileSync(path, 'A=old\n');
  expect(() => updateEnvFile(path, { A: 'x\nB=1' })).toThrow('cannot be saved');
  expect(readEnvFile(path)).toEqual({ A: 'old' });
});

test.each(['A=C:\\C#\\app', 'A=x#', 'A = two words#1'])('%s is refused, not cut short', (line) => {
  writeFileSync(path, `B=1 # fine\n${line}\n`);
  expect(() => readEnvFile(path)).toThrow('line 2, has a # in its value. Put the value in quotes');
});

test('one setting can be read past a mistake in another line, but not in its own', () => {
  writeFileSync(path, 'torn line\nhome=here\n');
  expect(readEnvFile(path, 'HOME')).toEqual({ HOME: 'here' });
  writeFileSync(path, 'home here\n');
  expect(() => readEnvFile(path, 'HOME')).toThrow('line 1');
});

test('curly quotes count as quotes', () => {
  writeFileSync(path, 'A=“two words” # why\nB=it’s\n');
  expect(readEnvFile(path)).toEqual({ A: 'two words', B: 'it’s' });
});
