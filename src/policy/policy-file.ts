import { mkdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import type { Settings } from '../config/settings.js';
import { stampOf } from '../lib/file-stamp.js';
import { installRoot } from '../lib/install.js';
import { readTextFile } from '../lib/text.js';
import { expandTilde } from '../os/user-paths.js';
import { withWorkspace } from './extra-workspace.js';
import { PathGuard } from './guard.js';
import { InvalidPolicy, parsePolicy } from './parse.js';
import { DEFAULT_POLICY, DEFAULT_WORKSPACE, isConfined, type PolicyRules } from './schema.js';

export interface Policy {
  rules: PolicyRules;
  guard: PathGuard;
}

/** `policy.yaml`, read again whenever it changes. */
export class PolicyFile {
  private loaded?: { stamp: string; policy: Policy };

  constructor(private readonly settings: Settings) {}

  /** Throws while the file is broken, since the last good policy may allow more than is wanted. */
  current(): Policy {
    const path = this.settings.home.policy;
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    const stamp = stats ? stampOf(stats) : 'absent';
    if (this.loaded?.stamp !== stamp) {
      this.loaded = { stamp, policy: this.build(stats ? readTextFile(path) : DEFAULT_POLICY) };
    }
    return this.loaded.policy;
  }

  /** The policy that a text would give. Throws if the text is not valid. */
  build(text: string): Policy {
    const { home, envFile, TUNNEL_CONFIG, WORKSPACE } = this.settings;
    const rules = withWorkspace(parsePolicy(text, home.policy), WORKSPACE);
    for (const { path } of rules.workspaces) {
      if (!isAbsolute(expandTilde(path))) {
        throw new InvalidPolicy(
          home.policy,
          `workspace "${path}" must be a full path or start with ~`,
        );
      }
      if (path === DEFAULT_WORKSPACE) mkdirSync(expandTilde(path), { recursive: true });
    }
    const ownPaths = [home.root, installRoot, dirname(envFile)];
    if (TUNNEL_CONFIG) ownPaths.push(TUNNEL_CONFIG);
    const workspaces = rules.workspaces.map((one) => ({
      ...one,
      confine: isConfined(one, rules.mode),
    }));
    return { rules, guard: new PathGuard(workspaces, ownPaths) };
  }
}
