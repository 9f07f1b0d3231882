import { mkdirSync, symlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { errorCode } from '../../src/lib/failure.js';
import { type PathAccess, PathGuard } from '../../src/policy/guard.js';
import { parsePolicy } from '../../src/policy/parse.js';
import { pathRulesFor } from '../../src/policy/path-rules.js';
import { temporaryFolder } from '../support/cleanup.js';

const rulesOf = (workspaces: object[]) =>
  parsePolicy(JSON.stringify({ workspaces }), 'policy.yaml').workspaces;

function check(guard: PathGuard, path: string, access: PathAccess = 'read') {
  try {
    guard.resolve({ path, access });
    return 'allowed';
  } catch (error) {
    return errorCode(error);
  }
}

describe('on this system', () => {
  const root = temporaryFolder();
  const work = join(root, 'work');
  for (const folder of ['work/sub', 'work/state', 'work/docs', 'work-old'])
    mkdirSync(join(root, folder), { recursive: true });
  const links = {
    out: '../work-old',
    dangling: '../work-old/new.txt',
    innocent: '.env',
    'sub/up': '..',
    loop: 'loop',
    'to-state': 'state',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(work, name));
  const guard = new PathGuard(
    rulesOf([
      { path: work, deny: ['**/private/**', '*.sqlite', 'top/'], allow: ['demo/.env', 'state'] },
      { path: join(work, 'docs'), access: 'read' },
    ]),
    [join(work, 'state')],
  );

  test.each([
    ['new/deep/file.txt', 'allowed'],
    ['sub/up/sub/a', 'allowed'],
    ['../work-old/a', 'outside_workspace'],
    ['out/a', 'outside_workspace'],
    ['dangling', 'outside_workspace'],
    ['sub/up/../../..', 'outside_workspace'],
    ['state/gatehouse.db', 'protected_path'],
    ['to-state/keys', 'protected_path'],
    ['.env', 'secret_path'],
    ['a/.ENV.local', 'secret_path'],
    ['line\nbreak/.env', 'secret_path'],
    ['State/gatehouse.db', 'protected_path'],
    ['.env~', 'secret_path'],
    ['.env-production', 'secret_path'],
    ['.dev.vars', 'secret_path'],
    ['deploy/id_ed25519_github', 'secret_path'],
    ['deploy/id_ed25519_github.pub', 'allowed'],
    ['.ssh/id_rsa.pub', 'secret_path'],
    ['infra/terraform.tfstate', 'secret_path'],
    ['.config/git/credentials', 'secret_path'],
    ['.config/git/config', 'allowed'],
    ['.var/app/com.google.Chrome/config', 'secret_path'],
    ['.env-example', 'allowed'],
    ['.dev.vars.example', 'allowed'],
    ['.environment', 'allowed'],
    ['innocent', 'secret_path'],
    ['.ssh/.env.example', 'secret_path'],
    ['certs/server.pem', 'secret_path'],
    ['.config/google-chrome/Default/Cookies', 'secret_path'],
    ['a/private', 'secret_path'],
    ['docs/private/a', 'secret_path'],
    ['a/b/data.sqlite', 'secret_path'],
    ['a/top/b', 'secret_path'],
    ['.env.example', 'allowed'],
    ['.env.local.sample', 'allowed'],
    ['demo/.env', 'allowed'],
    ['other/demo/.env', 'secret_path'],
    ['id_rsa.pub', 'allowed'],
    ['.git/config', 'allowed'],
    ['a\0b', 'invalid_path'],
    ['a'.repeat(4097), 'invalid_path'],
  ])('reading %j is %s', (path, expected) => {
    expect(check(guard, path)).toBe(expected);
  });

  test.each([
    ['.git/hooks/pre-commit', 'protected_path'],
    ['sub/.GIT', 'protected_path'],
    ['.gitignore', 'allowed'],
    ['docs/a.md', 'read_only_workspace'],
  ])('writing %j is %s', (path, expected) => {
    expect(check(guard, path, 'write')).toBe(expected);
  });

  test('a link itself can be named, without its target', () => {
    expect(guard.resolve({ path: 'out', access: 'write', follow: false }).absolute).toBe(
      join(work, 'out'),
    );
  });

  test('no generated path leaves the workspace', () => {
    const name = fc.oneof(
      fc.constantFrom(
        '..',
        '.',
        '',
        '~',
        'work',
        'work-old',
        'sub',
        'up',
        'state',
        ...Object.keys(links),
      ),
      fc.string({ maxLength: 3 }),
    );
    const staysInside = fc.property(fc.array(name, { maxLength: 7 }), (names) => {
      const path = names.join('/');
      if (check(guard, path, 'write') !== 'allowed') return true;
      const absolute = guard.resolve({ path, access: 'write' }).absolute + sep;
      const isIn = (folder: string) => absolute.startsWith(join(work, folder, sep));
      return isIn('.') && !['out', 'dangling', 'state', 'to-state'].some(isIn);
    });
    fc.assert(staysInside, { seed: 1, numRuns: 3000 });
  });
});

describe('by the rules of Windows', () => {
  const looked: string[] = [];
  // As the system does, this gives a mapped drive's UNC form.
  const realPath = (path: string) => (looked.push(path), path.replace(/^y:/i, '\\\\nas\\share'));
  const guard = new PathGuard(
    rulesOf([{ path: 'Y:\\p' }, { path: 'C:\\Work' }]),
    ['C:\\Work\\State'],
    { rules: pathRulesFor('win32'), realPath },
  );

  test.each(['Y:\\p\\a.txt', 'y:/P/a.txt', '\\\\NAS\\share\\p\\a.txt', 'a.txt'])(
    '%s is one file',
    (path) => {
      expect(guard.resolve({ path, access: 'write' }).shown).toBe('a.txt');
    },
  );

  test.each([
    ['nul', 'invalid_path'],
    ['sub\\CON.txt', 'invalid_path'],
    ['a.txt:stream', 'invalid_path'],
    ['.env.', 'invalid_path'],
    ['.env ', 'invalid_path'],
    ['C:a.txt', 'invalid_path'],
    ['\\\\?\\C:\\Work\\a', 'invalid_path'],
    ['\\\\.\\pipe\\x', 'invalid_path'],
    ['C:\\Work-old\\a', 'outside_workspace'],
    ['c:\\work\\STATE\\a', 'protected_path'],
    ['C:\\Work\\AppData\\Local\\Google\\Chrome\\User Data', 'secret_path'],
    ['c:/work/console.txt', 'allowed'],
  ])('%j is %s', (path, expected) => {
    expect(check(guard, path)).toBe(expected);
  });

  test("another host's share is refused without being looked at", () => {
    looked.length = 0;
    expect([check(guard, '\\\\other\\share\\a'), looked]).toEqual(['outside_workspace', []]);
  });
});

test('by the rules of macOS, letter case and accent forms do not matter', () => {
  const system = { rules: pathRulesFor('darwin'), realPath: (path: string) => path };
  const guard = new PathGuard(
    rulesOf([{ path: '/Users/me/Café' }]),
    ['/Users/me/Café/state'],
    system,
  );
  expect(check(guard, '/users/me/CAFE\u0301/a')).toBe('allowed');
  expect(check(guard, '/Users/me/Cafe\u0301/STATE/a')).toBe('protected_path');
  expect(check(guard, '.g\u200cit/config', 'write')).toBe('protected_path');
});
