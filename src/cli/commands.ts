import { createRequire } from 'node:module';
import type { Command } from 'commander';

const require = createRequire(import.meta.url);

interface CommandFile {
  define: (command: Command) => void;
}

/** Every command, in the order of `--help`. */
export const COMMANDS: Record<string, () => Promise<CommandFile>> = {
  status: () => import('./status.js'),
  setup: () => import('./setup.js'),
  start: () => import('./start.js'),
  // require reads its hundreds of modules directly; import sends each through the thread pool.
  serve: async () => require('./serve.js') as CommandFile,
  stop: () => import('./stop.js'),
  restart: () => import('./restart.js'),
  connect: () => import('./connect.js'),
  dashboard: () => import('./dashboard.js'),
  pin: () => import('./pin.js'),
  unlock: () => import('./unlock.js'),
  grants: () => import('./grants.js'),
  revoke: () => import('./revoke.js'),
  journal: () => import('./journal.js'),
  approve: async () => ({ define: (await import('./decisions.js')).defineApprove }),
  deny: async () => ({ define: (await import('./decisions.js')).defineDeny }),
  allowed: () => import('./allowed.js'),
  pause: () => import('./pause.js'),
  resume: () => import('./resume.js'),
  undo: () => import('../features/files/undo-command.js'),
  doctor: () => import('./doctor.js'),
  smoke: () => import('./smoke.js'),
  logs: () => import('./logs.js'),
  harden: () => import('./harden.js'),
  service: () => import('./service.js'),
  update: () => import('./update.js'),
  stdio: () => import('./stdio.js'),
  token: () => import('./token.js'),
  task: () => import('../features/tasks/command.js'),
  handoff: () => import('../features/tasks/handoffs/command.js'),
  extension: () => import('../features/browser/extension/command.js'),
};

/** The only commands that a job may run. The others decide or reveal something for the owner. */
export const SAFE_IN_A_JOB: readonly string[] = ['status', 'handoff'];
