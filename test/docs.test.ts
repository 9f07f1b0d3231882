import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { installRoot } from '../src/lib/install.js';

const pages = [
  ...readdirSync(installRoot),
  ...readdirSync(join(installRoot, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) =>
    join('docs', name),
  ),
].filter((name) => name.endsWith('.md'));

const withoutCodeBlocks = (file: string) =>
  readFileSync(file, 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(file: string) {
  return [...withoutCodeBlocks(file).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page: string) {
  const file = join(installRoot, page);
  return [...withoutCodeBlocks(file).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split('#');
    return { name: `${page}: ${link}`, target: path ? join(dirname(file), path) : file, anchor };
  });
}

const links = pages.flatMap(linksOf);

test('every relative link and anchor resolves', () => {
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ name }) => name)).toEqual([]);
});

test('the README links to every page of the manual', () => {
  const linked = linksOf('README.md').map(({ target }) => target);
  const manual = pages.filter((page) => page.startsWith('docs'));
  expect(manual).toContain(join('docs', 'quickstart.md'));
  expect(manual.filter((page) => !linked.includes(join(installRoot, page)))).toEqual([]);
});
