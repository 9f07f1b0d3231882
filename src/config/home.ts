import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { installRoot } from '../lib/install.js';
import { declarePrivateRoot } from '../os/private-files.js';
import { expandTilde } from '../os/user-paths.js';

/** Where Gatehouse keeps its state. */
export interface Home {
  root: string;
  database: string;
  policy: string;
  logs: string;
  signingKey: string;
  adminKey: string;
}

export function locateHome(configured: string | undefined): Home {
  const root = resolve(expandTilde(configured || envPaths('gatehouse', { suffix: '' }).data));
  declarePrivateRoot(root);
  return {
    root,
    database: join(root, 'gatehouse.db'),
    policy: join(root, 'policy.yaml'),
    logs: join(root, 'logs'),
    signingKey: join(root, 'keys', 'signing.pem'),
    adminKey: join(root, 'keys', 'admin.key'),
  };
}

/** What only the owner may open. The home comes first, since the rest may inherit from it. */
export function privatePaths(home: Home, envFile: string): string[] {
  const { root, database, policy, signingKey, adminKey } = home;
  return [root, envFile, database, policy, signingKey, adminKey].filter((path) => existsSync(path));
}

/** Never the working directory's: a cloned project must not be able to configure Gatehouse. */
export function locateEnvFile(environment: NodeJS.ProcessEnv): string {
  const inCheckout = join(installRoot, '.env');
  if (!environment.GATEHOUSE_HOME && existsSync(inCheckout)) return inCheckout;
  return join(locateHome(environment.GATEHOUSE_HOME).root, '.env');
}
