import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { installRoot } from '../lib/install.js';
import { declarePrivateRoot } from '../os/private-files.js';
import { expandTilde } from '../os/user-paths.js';
import { readEnvFile } from './env-file.js';

/** Where Gatehouse keeps its state. */
export interface Home {
  root: string;
  database: string;
  /** The newest verified copy of the database. */
  backup: string;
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
    backup: join(root, 'backups', 'recent.db'),
    policy: join(root, 'policy.yaml'),
    logs: join(root, 'logs'),
    signingKey: join(root, 'keys', 'signing.pem'),
    adminKey: join(root, 'keys', 'admin.key'),
  };
}

/** The paths that only the owner may open. The home is first, since the rest may inherit its ACL. */
export function privatePaths(home: Home, envFile: string): string[] {
  const { root, database, policy, signingKey, adminKey } = home;
  return [root, envFile, database, policy, signingKey, adminKey].filter((path) => existsSync(path));
}

/** The working directory's `.env` is never read, so that a cloned project cannot configure Gatehouse. */
export function locateEnvFile(environment: NodeJS.ProcessEnv): string {
  const inCheckout = join(installRoot, '.env');
  if (!environment.GATEHOUSE_HOME && existsSync(inCheckout)) return inCheckout;
  return join(locateHome(environment.GATEHOUSE_HOME).root, '.env');
}

/** Reads only the home setting, so that a mistake in another cannot block `stop` or `revoke`. */
export function loadHome(): Home {
  const configured =
    process.env.GATEHOUSE_HOME ??
    readEnvFile(locateEnvFile(process.env), 'GATEHOUSE_HOME').GATEHOUSE_HOME;
  return locateHome(configured?.trim());
}
