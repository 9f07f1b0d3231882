import type { Settings } from '../../config/settings.js';
import { Failure } from '../../lib/failure.js';
import { cloudflaredProvider } from './cloudflared.js';
import { openAiProvider } from './openai.js';
import type { TunnelProvider } from './provider.js';

/** Undefined when there is no tunnel to run. Throws if its settings or its program are missing. */
export function chooseProvider(settings: Settings): TunnelProvider | undefined {
  const { TUNNEL, PUBLIC_URL } = settings;
  if ((TUNNEL === 'cloudflare' || TUNNEL === 'external') && !PUBLIC_URL) {
    throw new Failure('invalid_settings', {
      summary: `GATEHOUSE_TUNNEL=${TUNNEL} needs GATEHOUSE_PUBLIC_URL, such as https://gate.example.com.`,
      fix: `Set it in ${settings.envFile}.`,
    });
  }
  if (TUNNEL === 'quick' || TUNNEL === 'cloudflare') return cloudflaredProvider(settings);
  return TUNNEL === 'openai' ? openAiProvider(settings) : undefined;
}
