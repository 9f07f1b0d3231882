import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { lacks, programPath } from './support/needs.js';

const WORKFLOW = '.github/workflows/test.yml';

test.skipIf(lacks('actionlint'))('the workflow passes actionlint', async () => {
  const result = await execa(programPath('actionlint'), [WORKFLOW], { reject: false });
  expect(result).toMatchObject({ exitCode: 0, stdout: '' });
});

test('it covers three systems, and names only scripts that exist', () => {
  const text = readFileSync(WORKFLOW, 'utf8');
  const { os } = parse(text).jobs.test.strategy.matrix;
  expect(os).toEqual(['ubuntu-latest', 'macos-latest', 'windows-latest']);
  const commands = (text + readFileSync('.ci/run', 'utf8')).matchAll(/pnpm@\S+ (\S+)/g);
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect([...commands].map(([, name]) => name).filter((name) => !scripts[name])).toEqual([]);
});
