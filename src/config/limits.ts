import { SECOND } from '../lib/durations.js';

/**
 * The limits that a test cannot wait for or afford to reach. Code reads them from
 * `settings.limits` or `call.limits`, so a test passes smaller ones.
 */
export const DEFAULT_LIMITS = {
  // Calls and approvals
  /** Clients drop a call after about a minute. */
  replyMs: 44 * SECOND,
  /** How long a repeated call waits for the owner's decision. */
  repeatWaitMs: 10 * SECOND,

  // Files

  // Changes and checkpoints

  // Git

  // Jobs

  // Sandbox

  // Browser and desktop
  /** How long the desktop driver may take over one request before it counts as hung. */
  desktopDriverMs: 20 * SECOND,

  // Tasks and mounted servers

  // Journal and database

  // OAuth and MCP

  // Command line and health checks

  // Supervisor
};

export type Limits = typeof DEFAULT_LIMITS;
