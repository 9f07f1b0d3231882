import { existsSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createOwnTemporaryFolder } from '../os/own-temporary.js';
import { expandTilde } from '../os/user-paths.js';
import { type GuardedPath, PathGuard } from '../policy/guard.js';
import type { PolicyFile } from '../policy/policy-file.js';
import type { Database } from '../store/database.js';
import { committedFiles, writeGitConfig } from './git-setup.js';
import type { Permissions } from './permissions.js';
import { type Access, isWithin, type Plan, type Rules } from './plan.js';
import { scanWorkspace } from './workspace-scan.js';

/** Where people and their programs keep data. The rest of the system stays readable. */
const PRIVATE_FOLDERS = [
  '/home /Users /root /mnt /media /Volumes /srv',
  '/tmp /var/tmp /run/user /run/media /run/secrets',
].flatMap((folders) => folders.split(' '));

/** Toolchains that install themselves in the home folder, and keep no credentials there. */
const TOOLCHAINS = [
  '.nvm .volta .fnm .bun .deno/bin .pyenv .rbenv .rustup .cargo/bin .sdkman .asdf',
  '.local/bin .local/lib .local/pipx .local/share/fnm .local/share/mise .local/share/pipx',
  '.local/share/pnpm .local/share/uv/python .local/share/uv/tools Library/pnpm',
  'miniconda3 miniforge3 anaconda3 /home/linuxbrew',
].flatMap((folders) => folders.split(' '));

export interface FileRequest {
  jobId: string;
  grantId: string;
  workdir: GuardedPath;
  /** The workspace's temporary folder, as a real path. Its siblings are hidden. */
  scratch: string;
  /** The owner's PATH, whose programs stay usable. */
  programFolders: string[];
  permissions?: Permissions;
}

export interface PreparedFiles {
  /** Each path is real and exists. What no rule covers is readable. */
  rules: Rules;
  /** Goes on top of the command's environment. */
  env: Record<string, string>;
  /** Goes first on the command's PATH. */
  pathPrefix: string[];
  /** To be called when the command's last process has gone, or if it never started. */
  release(): Promise<void>;
}

/** Decides what each confined command can see and change. */
export class FileRules {
  private readonly supportFolders = new Map<string, string>();

  constructor(private readonly parts: { policy: PolicyFile; database: Database }) {}

  async prepare(request: FileRequest): Promise<PreparedFiles> {
    const { jobId, workdir, scratch, programFolders } = request;
    const { rules: policyRules, guard } = this.parts.policy.current();
    const support = createOwnTemporaryFolder();
    this.supportFolders.set(jobId, support);
    const plan = {
      root: workdir.workspace.root,
      scratch,
      programFolders,
      workspaces: guard.workspaces.map((workspace) => ({ ...workspace, path: workspace.root })),
      ownPaths: guard.ownPaths,
      read: policyRules.confinement.read,
    };
    const { rules, hidden, repositories } = await fileRules(plan, support);
    const config = await writeGitConfig(support, workdir.absolute, hidden, repositories);
    const env = { GIT_CONFIG_GLOBAL: config };
    return { rules, env, pathPrefix: [], release: async () => this.release(jobId) };
  }

  /** Releases every job but those that still have a process, as after a restart of the gateway. */
  async recover(isAlive: (jobId: string) => boolean): Promise<void> {
    for (const jobId of this.supportFolders.keys()) if (!isAlive(jobId)) this.release(jobId);
  }

  private release(jobId: string): void {
    const support = this.supportFolders.get(jobId);
    if (support) rmSync(support, { recursive: true, force: true });
    this.supportFolders.delete(jobId);
  }
}

type FilePlan = Pick<
  Plan,
  'root' | 'scratch' | 'programFolders' | 'workspaces' | 'ownPaths' | 'read'
>;

interface Found {
  rules: Rules;
  /** The secrets inside the workspace. */
  hidden: string[];
  repositories: string[];
}

/** Everything that a confined command may read and write. `support` is the runner's own folder. */
export async function fileRules(plan: FilePlan, support: string): Promise<Found> {
  const guard = new PathGuard(plan.workspaces, plan.ownPaths);
  const rules: Rules = new Map();
  const set = (access: Access, paths: string[]): void => {
    for (const path of realPaths(paths)) rules.set(path, access);
  };

  const roots = guard.workspaces.map(({ root }) => root);
  const isInside = (path: string): boolean => isWithin(plan.root, path);
  const closed = realPaths([...PRIVATE_FOLDERS, homedir(), tmpdir(), ...roots, ...plan.ownPaths]);
  set(
    'hidden',
    closed.filter((path) => !isInside(path)),
  );
  set(
    'read',
    readableFolders(plan, closed).filter((path) => !isInside(path)),
  );
  // Even inside the workspace: a link among the temporary folders would open its target.
  set('hidden', [...plan.ownPaths, dirname(plan.scratch)]);
  set('read', [libraryHelpers()]);
  set('write', [plan.scratch, plan.root]);
  for (const { root, access } of guard.workspaces) {
    if (isInside(root) && guard.permits(root, 'read')) set(access, [root]);
  }

  const { hidden: secrets, readOnly, repositories } = scanWorkspace(plan.root, guard);
  // The owner's own patterns hide a file whether or not git has a copy.
  const committed = await committedFiles(secrets, repositories);
  const builtInOnly = new PathGuard(
    plan.workspaces.map((workspace) => ({ ...workspace, deny: [] })),
    plan.ownPaths,
  );
  const hidden = secrets.filter(
    (path) => !committed.has(path) || builtInOnly.permits(path, 'read'),
  );
  // These are not resolved again: a running command could have replaced one with a link.
  for (const path of readOnly) rules.set(path, 'read');
  for (const path of hidden) rules.set(path, 'hidden');
  // Last, since the scan hides it where the workspace holds the temporary folder.
  rules.set(support, 'read');
  return { rules, hidden, repositories };
}

/** The owner's programs, but never a folder so wide that it would reopen a closed one. */
function readableFolders(plan: FilePlan, closed: string[]): string[] {
  const programs = realPaths([
    ...TOOLCHAINS.map((folder) => (folder.startsWith('/') ? folder : join(homedir(), folder))),
    ...plan.programFolders,
    join(dirname(process.execPath), '..', 'lib', 'node_modules'),
  ]).filter((folder) => !closed.some((path) => isWithin(folder, path)));
  return [...programs, ...realPaths(plan.read.map(expandTilde))].filter(
    (folder) => !plan.ownPaths.some((own) => isWithin(own, folder)),
  );
}

/** The sandbox starts these from inside, and they lie in Gatehouse's own hidden folder. */
function libraryHelpers(): string {
  return fileURLToPath(new URL('../vendor', import.meta.resolve('@anthropic-ai/sandbox-runtime')));
}

function realPaths(paths: string[]): string[] {
  return paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path));
}
