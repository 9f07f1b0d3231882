import type { Settings } from '../../config/settings.js';
import type { Finding } from '../../health/registry.js';
import { Redactor } from '../../journal/redactor.js';
import { PolicyFile } from '../../policy/policy-file.js';
import type { MountedServer } from './mounted-server.js';
import { Mounts } from './mounts.js';

const WORST_FIRST = ['fault', 'warning', 'ok'] as const;

/** For `doctor` while no gateway runs: starts each server, asks for its tools, and ends it. */
export async function checkServers(settings: Settings): Promise<Finding | undefined> {
  const redactor = new Redactor();
  const policy = new PolicyFile(settings);
  const mounts = new Mounts({ settings, policy, redactor });
  try {
    await Promise.all(mounts.available().map((server) => server.start()));
    return await checkMounts(mounts, redactor);
  } finally {
    await mounts.close();
  }
}

/** One finding for all servers, as bad as the worst of them. Undefined if there are none. */
export async function checkMounts(
  mounts: Mounts,
  redactor: Redactor,
): Promise<Finding | undefined> {
  const findings = await Promise.all(mounts.available().map(examine));
  const [worst] = WORST_FIRST.flatMap((state) => findings.filter((one) => one.state === state));
  const summary = redactor.redact(findings.map((finding) => finding.summary).join(' '));
  return worst && { ...worst, summary };
}

async function examine(server: MountedServer): Promise<Finding> {
  await server.startBriefly();
  const { name, fault } = server;
  const entry = `servers.${name} in policy.yaml`;
  if (fault) {
    const fix = server.rules.url ? `Start it, or correct ${entry}.` : `Correct ${entry}.`;
    return { state: 'fault', summary: `${name} did not start: ${fault}.`, fix };
  }
  if (!server.isConnected) {
    const fix = `Look again in a moment. If this stays, check ${entry}.`;
    return { state: 'warning', summary: `${name} is slow to start.`, fix };
  }
  const { tools, leftOut } = await server.known();
  const serves = `${name} serves ${tools.length} ${tools.length === 1 ? 'tool' : 'tools'}`;
  if (leftOut.length === 0) return { state: 'ok', summary: `${serves}.` };
  return {
    state: 'warning',
    summary: `${serves}, and leaves out ${leftOut.length}: ${leftOut.slice(0, 5).join(', ')}.`,
    fix: `List the tools that you want under "tools" for ${entry}.`,
  };
}
