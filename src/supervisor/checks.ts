import type { Settings } from '../config/settings.js';
import { type Finding, type HealthCheck, ok } from '../health/registry.js';
import { chooseProvider } from './tunnels/choose.js';

/** Whoever starts a gateway adds these to its registry. */
export function supervisorChecks(settings: Settings): HealthCheck[] {
  return [{ name: 'tunnel program', run: () => checkTunnelProgram(settings) }];
}

function checkTunnelProgram(settings: Settings): Finding | undefined {
  const provider = chooseProvider(settings);
  return provider && ok(`${provider.name} is installed, and has its settings.`);
}
