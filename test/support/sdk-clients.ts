import * as modern from '@modelcontextprotocol/client';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { MemoryProvider } from '../../src/cli/smoke/provider.js';
import { onCleanUp } from './cleanup.js';
import { CALLBACK, openConsent } from './oauth.js';
import type { Site } from './site.js';

const info = { name: 'test', version: '1' };

export const SDKS = {
  '2.x': {
    protocol: '2026-07-28',
    Transport: modern.StreamableHTTPClientTransport,
    newClient: () => new modern.Client(info, { versionNegotiation: { mode: 'auto' } }),
    answer: (parameters: URLSearchParams) => parameters,
  },
  '1.x': {
    protocol: '2025-11-25',
    Transport: LegacyTransport,
    newClient: () => new LegacyClient(info),
    answer: (parameters: URLSearchParams) => parameters.get('code'),
  },
};

/** An official client that finds, registers with and signs in to the gateway by its own OAuth code. */
export async function signInWithSdk(
  version: keyof typeof SDKS,
  site: Site,
  url = site.settings.resource,
  send: typeof fetch = fetch,
) {
  const { Transport, newClient, answer } = SDKS[version];
  const authProvider = new MemoryProvider(`SDK ${version}`, CALLBACK);
  const newTransport = () => new Transport(new URL(url), { authProvider, fetch: send });

  const first = newTransport();
  await newClient()
    .connect(first)
    .catch((error) => {
      if (!authProvider.authorizationUrl) throw error;
    });
  const consent = await openConsent(site, authProvider.authorizationUrl ?? '', send);
  await first.finishAuth(answer(await consent.approve(['mcp:read', 'mcp:write', 'mcp:shell'])));

  const client = newClient();
  const transport = newTransport();
  await client.connect(transport);
  onCleanUp(() => client.close());
  const call = async (name: string, input: object) =>
    (await client.callTool({ name, arguments: input })).content[0].text as string;
  return { call, transport, authProvider };
}
