import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Settings } from '../../config/settings.js';
import { upwardFrom } from '../../git/folders.js';
import { ownTemporaryRoot } from '../../os/own-temporary.js';
import { createPrivateFolder } from '../../os/private-files.js';
import type { GuardedPath, PathGuard } from '../../policy/guard.js';
import { anywhere, denyGlob } from '../../policy/patterns.js';
import { SECRET_PATTERNS } from '../../policy/secret-patterns.js';
import { scratchRoot } from '../../sandbox/permissions.js';
import { CODEX_PROFILE } from './messages.js';

/** The folder names in the secret patterns. The search for secrets enters only these. */
const LEADS_TO_SECRETS = new Set(SECRET_PATTERNS.flatMap((pattern) => pattern.split(/[/{},]/)));

/**
 * The settings for a Codex thread in a confined workspace. Codex's usual sandbox reads the whole
 * disk, and starts the servers and hooks of a project's `.codex` folder, which a client can write.
 */
export function codexConfig(
  workdir: GuardedPath,
  guard: PathGuard,
  { home, envFile }: Settings,
): object {
  const entries = (access: string, paths: string[]): object =>
    Object.fromEntries(paths.map((path) => [path, access]));
  const readOnly = [
    ...guard.ownPaths,
    ownTemporaryRoot(),
    ...guard.workspaces.filter(({ access }) => access === 'read').map(({ root }) => root),
  ];
  const globs = [...SECRET_PATTERNS.map(anywhere), ...workdir.workspace.deny.map(denyGlob)];
  // The system's temporary folder holds other programs' files, so Codex gets one of its own.
  const scratch = join(scratchRoot(), 'codex');
  createPrivateFolder(scratch);
  const filesystem = {
    ':slash_tmp': 'read',
    ':tmpdir': 'read',
    [scratch]: 'write',
    ...entries('read', readOnly.filter(existsSync)),
    ...entries('deny', [home.root, envFile, ...secretsIn(homedir(), guard)].filter(existsSync)),
    [workdir.workspace.root]: entries(
      'deny',
      globs.flatMap((glob) => [glob, `${glob}/**`]),
    ),
  };
  const untrusted = upwardFrom(workdir.absolute).map((folder) => [
    folder,
    { trust_level: 'untrusted' },
  ]);
  return {
    default_permissions: CODEX_PROFILE,
    permissions: { [CODEX_PROFILE]: { extends: ':workspace', filesystem } },
    'shell_environment_policy.set': { TMPDIR: scratch, TMP: scratch, TEMP: scratch },
    projects: Object.fromEntries(untrusted),
  };
}

function secretsIn(folder: string, guard: PathGuard): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (guard.isHidden(path)) return [path];
    return entry.isDirectory() && LEADS_TO_SECRETS.has(entry.name) ? secretsIn(path, guard) : [];
  });
}
