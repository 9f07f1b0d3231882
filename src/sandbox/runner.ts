// The first process of a confined job. It stays outside the sandbox and runs the proxy to the
// allowed hosts, so a confined job needs the gateway no more than any other job does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../lib/failure.js';
import { createOwnTemporaryFolder } from '../os/own-temporary.js';
import { type Sandboxed, withMounts } from './bubblewrap.js';
import { fileRules } from './file-rules.js';
import { writeGitConfig } from './git-setup.js';
import { type Plan, PLAN_VARIABLE, SCRIPT_VARIABLE, shellQuote } from './plan.js';
import { seatbeltConfig } from './seatbelt.js';

/** The exit code when the command could not be confined, and so did not run. */
const NOT_CONFINED = 126;
const IS_LINUX = process.platform === 'linux';
const NO_FILE_RULES = { disabled: true, denyRead: [], allowWrite: [], denyWrite: [] };
/** The library starts its relay to the proxy, on this port, at the same moment as the command. */
const AWAIT_RELAY =
  'for _ in {1..500}; do { : < /dev/tcp/127.0.0.1/3128; } 2> /dev/null && break; sleep 0.01; done';

/** Signals are for the command. If the sandbox obeyed them, it would kill it with no warning. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

function insideLine({ isTerminal }: Plan): string {
  const run = `eval "$${SCRIPT_VARIABLE}"`;
  if (!IS_LINUX) return run;
  const line = `exec env --default-signal bash -c ${shellQuote([run])}`;
  // The sandbox has no controlling terminal, so Ctrl-C would reach nothing. `script` makes one.
  const onTerminal = `SHELL=/bin/sh exec script -qec ${shellQuote([line])} /dev/null`;
  return `${AWAIT_RELAY}; ${isTerminal ? onTerminal : line}`;
}

async function buildSandbox(plan: Plan, support: string): Promise<Sandboxed> {
  const { rules, hidden, repositories } = await fileRules(plan, support);
  process.env.GIT_CONFIG_GLOBAL = await writeGitConfig(support, plan.workdir, hidden, repositories);
  // The library puts its sockets in the temporary folder, and litters the current one.
  process.env.TMPDIR = support;
  process.chdir(support);
  await SandboxManager.initialize({
    network: {
      allowedDomains: plan.hosts,
      deniedDomains: plan.ownPorts.map((port) => `*:${port}`),
    },
    filesystem: IS_LINUX ? NO_FILE_RULES : seatbeltConfig(rules),
    // Only the library's file rules for Linux use ripgrep, but it insists on finding a program.
    ripgrep: { command: 'true' },
    allowPty: plan.isTerminal,
  });
  // A warning means a weaker sandbox, such as one that leaves Unix sockets open.
  const { warnings } = SandboxManager.checkDependencies();
  if (warnings.length > 0) throw new Error(warnings.join(', '));

  const line = await SandboxManager.wrapWithSandbox(insideLine(plan));
  return IS_LINUX ? withMounts(line, rules, support) : { line, descriptors: [] };
}

async function run(plan: Plan, support: string): Promise<number> {
  const { line, descriptors } = await buildSandbox(plan, support);
  const deafen = IS_LINUX ? "trap '' INT TERM HUP QUIT; " : '';
  const child = spawn('bash', ['-c', `${deafen}exec ${line}`], {
    stdio: [0, 1, 2, ...descriptors],
  });
  for (const signal of SIGNALS) process.removeAllListeners(signal).on(signal, () => {});
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

const plan = JSON.parse(process.env[PLAN_VARIABLE] ?? '') as Plan;
delete process.env[PLAN_VARIABLE];
const support = createOwnTemporaryFolder();
process.once('exit', () => {
  // Nobody may list this one, so it cannot be removed recursively.
  if (existsSync(join(support, 'sealed'))) rmdirSync(join(support, 'sealed'));
  rmSync(support, { recursive: true, force: true });
});
for (const signal of SIGNALS) process.on(signal, () => process.exit(NOT_CONFINED));

const exitCode = await run(plan, support).catch((error: unknown) => {
  console.error(`The command was not run, because it could not be confined: ${messageOf(error)}`);
  return NOT_CONFINED;
});
await SandboxManager.reset();
process.exit(exitCode);
