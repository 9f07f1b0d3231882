import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Dialect } from '../../src/policy/commands/command.js';
import { recogniseCommands } from '../../src/policy/commands/recognise.js';
import { DEFAULT_LIMITS } from '../../src/config/limits.js';
import { riskOfCommand } from '../../src/approvals/risks/commands.js';
import { PathGuard } from '../../src/policy/guard.js';
import { policySchema } from '../../src/policy/schema.js';
import { temporaryFolder } from '../support/cleanup.js';
import { ORDINARY, ORDINARY_POWERSHELL, RISKY, RISKY_POWERSHELL } from '../policy/command-lines.js';

const work = temporaryFolder();
for (const folder of ['src', 'node_modules', 'build', 'web/node_modules', 'vendor/lib/.git']) {
  mkdirSync(join(work, folder), { recursive: true });
}
const ignored = 'node_modules/\n/dist/\n/build\n/vendor/*\n__pycache__/\n*.pyc\n*.egg-info/\n';
writeFileSync(join(work, '.gitignore'), ignored);
for (const file of ['src/a.ts', 'build/kept.txt', 'package-lock.json']) {
  writeFileSync(join(work, file), '');
}
symlinkSync(join(work, 'src'), join(work, 'node_modules', 'linked'), 'junction');
await execa('git', ['init'], { cwd: work });
await execa('git', ['add', '--force', 'src', 'build'], { cwd: work });
const guard = new PathGuard(policySchema.parse({ workspaces: [{ path: work }] }).workspaces, []);

async function risksOf(given: string | string[], dialect: Dialect = 'bash') {
  const commands = recogniseCommands(given, dialect, work);
  if (!commands) return 'too deep';
  const risks = await Promise.all(
    commands.map((command) => riskOfCommand(command, guard, DEFAULT_LIMITS)),
  );
  return risks.filter(Boolean).join(' ');
}

describe.each([
  ['bash', ORDINARY, RISKY],
  ['powershell', ORDINARY_POWERSHELL, RISKY_POWERSHELL],
] as const)('in %s', (dialect, ordinary, risky) => {
  test.each(ordinary)('ordinary work does not ask: %s', async (line) => {
    expect(await risksOf(line, dialect)).toBe('');
  });

  const cases = Object.entries(risky).flatMap(([why, all]) => all.map((line) => [line, why]));
  test.each(cases)('%s asks: %s', async (line, why) => {
    expect(await risksOf(line, dialect)).toContain(why);
  });

  test('no text makes the reader throw', () => {
    const pieces = fc.constantFrom(
      ...'$ ( ) { } " \' ` \\ | & ; < > # @ = a sh -c \n'.split(' '),
      ' ',
    );
    const text = fc.array(pieces, { maxLength: 40 }).map((parts) => parts.join(''));
    const property = fc.property(text, (line) => void recogniseCommands(line, dialect, work));
    fc.assert(property, { seed: 5, numRuns: 2000 });
  });

  test('a line nested past the limit is not taken for a harmless one', async () => {
    const line = `echo ${'$(echo '.repeat(2000)}$(git push)${')'.repeat(2000)}`;
    expect(await risksOf(line, dialect)).toBe('too deep');
  });
});

test('ten wrappers are followed, and eleven are too many', async () => {
  expect(await risksOf(`${'env '.repeat(10)}git push`)).toContain('pushes');
  expect(await risksOf(`${'env '.repeat(11)}git push`)).toBe('too deep');
});

test('thirty targets of a delete are checked, and more ask', async () => {
  expect(await risksOf(`rm -rf ${'package-lock.json '.repeat(30)}`)).toBe('');
  expect(await risksOf(`rm -rf ${'package-lock.json '.repeat(31)}`)).toContain('deletes');
});

test('an argv is one command, unless it starts a shell', async () => {
  expect(await risksOf(['git', 'push'])).toContain('pushes');
  expect(await risksOf(['bash', '-lc', 'ls && git push'])).toContain('pushes');
  expect(await risksOf(['echo', 'a; git push'])).toBe('');
});

test('a here-document is text, unless a shell reads it', async () => {
  expect(await risksOf("cat > notes.md <<'EOF'\ngit push $(sudo ls)\nEOF")).toBe('');
  expect(await risksOf("@'\ngit push\n'@ | Set-Content notes.md", 'powershell')).toBe('');
  expect(await risksOf('bash <<EOF\ngit push\nEOF')).toContain('pushes');
  expect(await risksOf('cat <<EOF\n$(git push)\nEOF')).toContain('pushes');
});

test('a carriage return ends a line, as in a terminal', async () => {
  expect(await risksOf('ls\rgit push\r')).toContain('pushes');
});
