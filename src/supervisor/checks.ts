import type { Settings } from '../config/settings.js';
import { type Finding, type HealthCheck, ok } from '../health/registry.js';

/** Whoever starts a gateway adds these to its registry. */
export function supervisorChecks(settings: Settings): HealthCheck[] {
  return [{ name: 'tunnel program', run: () => checkTunnelProgram(settings) }];
}

async function checkTunnelProgram(settings: Settings): Promise<Finding | undefined> {
  const { chooseProvider } = await import('./tunnels/choose.js');
  const provider = chooseProvider(settings);
  return provider && ok(`${provider.name} is installed, and has its settings.`);
}
