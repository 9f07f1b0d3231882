import { execFile } from 'node:child_process';
import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import envPaths from 'env-paths';
import type { Settings } from '../config/settings.js';
import { DAY, SECOND } from '../lib/durations.js';
import { childEnvironment, JOB_MARKER } from '../os/environment.js';
import { Refusal } from '../lib/failure.js';
import { builtFile } from '../lib/install.js';
import { createPrivateFolder } from '../os/private-files.js';
import { sha256 } from '../lib/secrets.js';
import type { Invocation } from '../os/shells.js';
import { shorten } from '../lib/text.js';
import { expandTilde } from '../os/user-paths.js';
import type { GuardedPath } from '../policy/guard.js';
import type { PolicyFile } from '../policy/policy-file.js';
import { realPath } from '../policy/real-path.js';
import { isWithin, type Plan, PLAN_VARIABLE, SCRIPT_VARIABLE, shellQuote } from './plan.js';

const PROBE_TIME_MS = 30 * SECOND;
const SCRATCH_KEPT_MS = 7 * DAY;

/** Package managers write to the home folder, unless these send them elsewhere. */
const CACHE_VARIABLES = [
  'XDG_CACHE_HOME XDG_STATE_HOME npm_config_cache pnpm_config_store_dir YARN_CACHE_FOLDER',
  'BUN_INSTALL_CACHE_DIR PIP_CACHE_DIR CARGO_HOME GOPATH GOCACHE GRADLE_USER_HOME NUGET_PACKAGES',
].flatMap((names) => names.split(' '));

export const CONFINEMENT_FIX =
  'On Linux, install current bubblewrap and socat packages and allow user namespaces. Windows has no confinement: use WSL 2, or set confine: false.';

export interface ConfinedCommand extends Invocation {
  workdir: GuardedPath;
  /** The caller's own variables, which win over every other. */
  callerEnv?: Record<string, string>;
  /** PATH as the owner has it, which the caller cannot have changed. */
  ownerPath: string;
  isTerminal: boolean;
}

/** Holds commands inside their workspace, with the operating system's sandbox. */
export class Confinement {
  private readonly scratchRoot = join(envPaths('gatehouse', { suffix: '' }).cache, 'confined');
  private probe?: Promise<string | undefined>;

  constructor(
    private readonly settings: Settings,
    private readonly policy: PolicyFile,
    private readonly platform: NodeJS.Platform = process.platform,
  ) {}

  /** Why commands cannot be confined here, found by trying it. Only a success is remembered. */
  async obstacle(ownerPath: string): Promise<string | undefined> {
    if (this.platform !== 'linux' && this.platform !== 'darwin') {
      return 'it needs Linux or macOS';
    }
    this.probe ??= this.trySandbox(ownerPath);
    const reason = await this.probe.catch(String);
    if (reason) this.probe = undefined;
    return reason;
  }

  /** The runner's invocation. Nothing that the caller chose takes effect outside the sandbox. */
  async wrap(command: ConfinedCommand): Promise<Invocation> {
    const { workdir, argv, ownerPath, isTerminal } = command;
    const reason = await this.obstacle(ownerPath);
    if (reason) {
      throw new Refusal(
        'confinement_unavailable',
        `This workspace is confined, but confinement is unavailable: ${reason}. Nothing ran. For the owner: ${CONFINEMENT_FIX}`,
      );
    }
    const plan = { ...this.planFor(workdir.workspace.root, ownerPath), isTerminal };
    const caches = CACHE_VARIABLES.map((name) => [name, join(plan.scratch, name.toLowerCase())]);
    // The library would send private addresses past the proxy, where nothing answers.
    const direct = 'localhost,127.0.0.1,::1';
    const env: Record<string, string> = {
      ...command.env,
      ...Object.fromEntries(caches),
      TMPDIR: plan.scratch,
      NO_PROXY: direct,
      no_proxy: direct,
      ...command.callerEnv,
    };
    delete env[JOB_MARKER];
    const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const script = [
      `unset ${SCRIPT_VARIABLE}`,
      `cd ${shellQuote([workdir.absolute])}`,
      // The shell in between lets a program's path hold "=", which env would misread.
      `exec /usr/bin/env -- ${shellQuote([...assignments, '/bin/sh', '-c', 'exec "$@"', 'sh', ...argv])}`,
    ].join(' && ');
    return this.runner({ ...plan, workdir: workdir.absolute }, script);
  }

  /** Removes the temporary folders of workspaces that have not been used for a week. */
  async prune(): Promise<void> {
    for (const name of existsSync(this.scratchRoot) ? readdirSync(this.scratchRoot) : []) {
      const folder = join(this.scratchRoot, name);
      if (statSync(folder).mtimeMs > Date.now() - SCRATCH_KEPT_MS) continue;
      await rm(folder, { recursive: true, force: true });
    }
  }

  private planFor(root: string, ownerPath: string): Plan {
    const { rules, guard } = this.policy.current();
    const { PORT, ADMIN_PORT } = this.settings;
    const writable = guard.workspaces.filter(({ confine }) => confine).map((one) => one.root);
    // A confined command could leave a program of its own in these, to be run outside.
    const isTrusted = (folder: string): boolean =>
      !writable.some((path) => isWithin(path, folder) || isWithin(path, realPath(folder)));
    return {
      root,
      workdir: root,
      scratch: this.scratchFor(root),
      workspaces: guard.workspaces.map((workspace) => ({ ...workspace, path: workspace.root })),
      ownPaths: guard.ownPaths,
      ownPorts: [PORT, ADMIN_PORT],
      hosts: rules.confinement.hosts,
      read: rules.confinement.read.map(expandTilde).filter(isTrusted),
      programFolders: ownerPath.split(delimiter).filter(isAbsolute).filter(isTrusted),
      isTerminal: false,
    };
  }

  private scratchFor(root: string): string {
    const folder = join(this.scratchRoot, sha256(root).slice(0, 12));
    createPrivateFolder(folder);
    utimesSync(folder, new Date(), new Date());
    return realPath(folder);
  }

  private runner(plan: Plan, script: string): Invocation {
    return {
      argv: [process.execPath, builtFile('sandbox/runner.js')],
      env: {
        ...childEnvironment(),
        PATH: plan.programFolders.join(delimiter),
        [PLAN_VARIABLE]: JSON.stringify(plan),
        [SCRIPT_VARIABLE]: script,
      },
    };
  }

  private async trySandbox(ownerPath: string): Promise<string | undefined> {
    const empty = this.scratchFor('');
    const { argv, env } = this.runner(
      { ...this.planFor('', ownerPath), root: empty, workdir: empty },
      'true',
    );
    return new Promise((resolve) => {
      const options = { env, timeout: PROBE_TIME_MS };
      execFile(process.execPath, argv.slice(1), options, (error, _stdout, stderr) => {
        const reason =
          stderr.replace(/^.*could not be confined: /, '').trim() || 'its trial failed';
        resolve(error ? shorten(reason, 500) : undefined);
      });
    });
  }
}
