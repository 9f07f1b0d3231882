import { loadAdminKey } from '../admin/key.js';
import type { ApiRoutes, Upgrade } from '../admin/listener.js';
import { Bookmarks } from '../calls/bookmarks.js';
import { CallPath } from '../calls/call-path.js';
import { Gate } from '../calls/gate.js';
import { Repeats } from '../calls/repeats.js';
import { Toolbox } from '../calls/toolbox.js';
import type { Settings } from '../config/settings.js';
import { AccessTokens } from '../grants/access-tokens.js';
import { RefreshTokens } from '../grants/refresh-tokens.js';
import { Releases } from '../grants/releases.js';
import { HealthRegistry } from '../health/registry.js';
import { type Log, openLog } from '../journal/log.js';
import { buildOAuthParts, type OAuthParts } from '../oauth/parts.js';
import type { PublicPages } from '../oauth/server.js';
import { HOUR, MINUTE, SECOND } from '../platform/durations.js';
import { PublicNetwork, type Wiring } from '../platform/public-network.js';
import { PolicyFile } from '../policy/policy-file.js';
import { Seal } from '../policy/seal.js';
import { Lifecycle } from './lifecycle.js';
import { openRecords, type Records } from './records.js';

/** The parts that every feature builds on. */
export interface Core extends Records {
  settings: Settings;
  log: Log;
  lifecycle: Lifecycle;
  adminKey: string;
  policy: PolicyFile;
  accessTokens: AccessTokens;
  refreshTokens: RefreshTokens;
  releases: Releases;
  health: HealthRegistry;
  network: PublicNetwork;
  toolbox: Toolbox;
  gate: Gate;
  calls: CallPath;
  repeats: Repeats;
  bookmarks: Bookmarks;
  oauth: OAuthParts;
  publicPages: PublicPages[];
  apiRoutes: ApiRoutes[];
  /** WebSocket paths on the admin listener. Each handler checks its own credential. */
  upgrades: Map<string, Upgrade>;
}

export function buildCore(settings: Settings, wiring?: Wiring): Core {
  const policy = new PolicyFile(settings);
  // A broken policy stops the start.
  policy.current();

  const records = openRecords(settings, (err) => log.error({ err }, 'The journal was not written'));
  const { database, redactor, journal, grants } = records;
  const logFile = openLog('gateway', settings, redactor);
  const { log } = logFile;
  const adminKey = loadAdminKey(settings.home);
  redactor.protect(adminKey);

  const refreshTokens = new RefreshTokens(
    database,
    grants,
    settings.REFRESH_GRACE_SECONDS * SECOND,
  );
  const accessTokens = new AccessTokens(settings, grants, refreshTokens);
  const releases = new Releases(grants);
  const network = new PublicNetwork(wiring);
  const toolbox = new Toolbox();
  const seal = new Seal(settings.home);
  const gate = new Gate({ settings, ...records, log });

  const lifecycle = new Lifecycle(log);
  lifecycle.onStop(() => logFile.close());
  lifecycle.onStop(() => database.close());
  lifecycle.onStop(() => journal.flush());
  lifecycle.onStop(() => network.close());
  lifecycle.onStart(() => journal.markInterrupted());
  lifecycle.every(SECOND, () => releases.sweep());
  lifecycle.every(10 * MINUTE, () => journal.prune());
  lifecycle.every(HOUR, () => {
    grants.prune();
    refreshTokens.prune();
  });

  return {
    ...records,
    settings,
    log,
    lifecycle,
    adminKey,
    policy,
    accessTokens,
    refreshTokens,
    releases,
    health: new HealthRegistry(),
    network,
    toolbox,
    gate,
    calls: new CallPath({ toolbox, grants, policy, gate, seal, journal, redactor, log }),
    repeats: new Repeats(database),
    bookmarks: new Bookmarks(database, seal),
    oauth: buildOAuthParts({
      ...records,
      settings,
      log,
      policy,
      network,
      accessTokens,
      refreshTokens,
    }),
    publicPages: [],
    apiRoutes: [],
    upgrades: new Map(),
  };
}
