import { readdirSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { lacks, programPath } from './support/needs.js';
import { EXCLUDED, SLOW } from './support/suites.js';

const WORKFLOW = '.github/workflows/test.yml';
const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
const scriptsIn = (file: string) =>
  [...readFileSync(file, 'utf8').matchAll(/pnpm@\S+ (\S+)/g)].map(([, name]) => name);
const withSlashes = (path: string) => path.replaceAll('\\', '/');
const testFiles = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((path) => withSlashes(`test/${path}`))
  .filter((path) => /\.test\.\w+$/.test(path));

test.skipIf(lacks('actionlint'))('the workflow passes actionlint', async () => {
  const result = await execa(programPath('actionlint'), [WORKFLOW], { reject: false });
  expect(result).toMatchObject({ exitCode: 0, stdout: '' });
});

test.each([WORKFLOW, '.ci/run'])('%s names only scripts that exist', (file) => {
  expect(scriptsIn(file)).not.toEqual([]);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(scriptsIn(file)));
});

test('the scripts that .ci/run names run every test file, each once', async () => {
  const projects = scriptsIn('.ci/run').flatMap(
    (name) => scripts[name].match(/--project=\S+/g) ?? [],
  );
  const listings = projects.map((project) =>
    execa('vitest', ['list', '--filesOnly', project, '--json'], { preferLocal: true }),
  );
  const listed = (await Promise.all(listings))
    .flatMap(({ stdout }) => JSON.parse(stdout))
    .map(({ file }) => withSlashes(relative('.', file)));
  const excluded = EXCLUDED[process.platform] ?? [];
  const expected = testFiles.filter((file) => !excluded.some((glob) => picomatch(glob)(file)));
  expect(listed.toSorted((a, b) => (a < b ? -1 : 1))).toEqual(expected.toSorted());
});

test('every entry in the lists of suites matches a test file', () => {
  const globs = [SLOW, ...Object.values(EXCLUDED)].flat();
  expect(globs.filter((glob) => !testFiles.some((file) => picomatch(glob)(file)))).toEqual([]);
});
