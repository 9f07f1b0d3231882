import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { readPowerShell } from '../../src/policy/commands/powershell.js';
import { temporaryFolder } from '../support/cleanup.js';
import { lacks, programPath } from '../support/needs.js';
import { lines, ORDINARY_POWERSHELL, RISKY_POWERSHELL } from './command-lines.js';

// Known differences: we end a word at `>` as cmd.exe does, split the words after `--%`, and make
// typographic quotes and dashes plain inside strings too.
const FORMS = lines`
  git push --force-with-lease=main origin
  npm test -- --watch=false || git checkout -- .
  git log --format=%H; npm i @types/node; 7z a x.zip
  . git push
  .\gradlew :lib:publish
  git 'pu''sh' "a""b" x'y z'
  git commit -m issue#3; git push
  git status *>&1 >log.txt; git push 2>$null
  [void](git push)
  [string] $out = git push
  [string[]]$out=git push
  $out += git push
  $out ??= git push
  $out =git push
  $a = $b = git push
  $a, $b = git push
  $state.out = git push
  $list[0] = git push
  $global:out = git push
  $null = & git push
  @{ out = git push; b = 'git push' }
  @{out=git push}
  foreach ($line in git push) { $line }
  function Ship { return git push }
  throw git push
  try { git push } catch { Stop-Computer } finally { git status }
  switch (git status) { 'a' { git push } default { git fetch } }
  do { git push } while (-not $?)
  Invoke-Command -ScriptBlock { git push }
  "$(git status) and $("$(git push)")"
  'git push'
  "sudo"
  'Stop-Computer' | Set-Content a.txt
  $action = 'shutdown'
  $words = 'git', 'push'
  $words = @('git', 'push')
  if ($a -eq 1) { 'reboot' } else { "halt" }
  @{ shutdown = 1; sudo = $false }
  Write-Host a = git push
`;
const QUOTED_FORMS = [
  'git -C ${env:ProgramFiles(x86)} push',
  'git `\n  push',
  'git status |\n  git push',
  'Remove-Item -Recurse dist,\n  src',
  '$out =\n  git push',
  '@"\n$(git push) "quoted"\n"@; git status',
  "@' \ngit push it's\n'@; git status",
  '<# git status\n#> git push # git fetch',
];
const SCRIPTS = [
  ...ORDINARY_POWERSHELL,
  ...Object.values(RISKY_POWERSHELL).flat(),
  ...FORMS,
  ...QUOTED_FORMS,
];
const ANY_WORD = expect.any(String);
/** Our reader also lists keywords and expressions, which is harmless unless it takes them for these. */
const WATCHED = /^(git|sudo|shutdown|reboot|halt|stop-computer)$/i;

describe.skipIf(lacks('pwsh'))("our reader agrees with PowerShell's own parser on", () => {
  let parsed: { errors: string[]; commands: { words: (string | null)[] }[] }[];
  beforeAll(async () => {
    const script = join(import.meta.dirname, 'list-commands.ps1');
    const { stdout } = await execa(programPath('pwsh'), ['-NoProfile', '-File', script], {
      input: JSON.stringify(SCRIPTS),
      env: { HOME: temporaryFolder(), POWERSHELL_TELEMETRY_OPTOUT: '1' },
    });
    parsed = JSON.parse(stdout);
  });

  test.each(SCRIPTS)('%j', (script) => {
    const { errors, commands } = parsed[SCRIPTS.indexOf(script)];
    const theirs = commands.map(({ words }) => words.map((word) => word ?? ANY_WORD));
    const ours = readPowerShell(script).flatMap((step) => ('words' in step ? [step.words] : []));
    const watched = (all: unknown[][]) => all.filter(([name]) => WATCHED.test(String(name)));
    expect(errors).toEqual([]);
    expect(ours).toEqual(expect.arrayContaining(theirs));
    expect(watched(ours)).toHaveLength(watched(theirs).length);
  });
});
