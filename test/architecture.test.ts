import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const ROOMS =
  'main.ts cli supervisor gateway admin oauth mcp tools calls changes jobs policy grants journal health pages store config platform'.split(
    ' ',
  );

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path));

const imports = files.flatMap((file) =>
  [...readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import\(|import )'(\.[^']+)'/g)].map(
    ([, target]) => ({
      from: file.split('/'),
      to: posix.join(posix.dirname(file), target).split('/'),
    }),
  ),
);

const describeImport = ({ from, to }: (typeof imports)[number]) =>
  `${from.join('/')} → ${to.join('/')}`;

test('every file is in a known room', () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(files.filter((file) => !ROOMS.includes(file.split('/')[0]))).toEqual([]);
});

test('a room imports only from rooms further down', () => {
  const upward = imports.filter(({ from, to }) => ROOMS.indexOf(to[0]) < ROOMS.indexOf(from[0]));
  expect(upward.map(describeImport)).toEqual([]);
});

test('tool families do not import each other', () => {
  const across = imports.filter(
    ({ from, to }) => from[0] === 'tools' && to[0] === 'tools' && from[1] !== to[1],
  );
  expect(across.map(describeImport)).toEqual([]);
});
