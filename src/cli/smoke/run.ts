import {
  auth,
  Client,
  type FetchLike,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import type { GatewayStatus } from '../../owner/api/status.js';
import { callAdmin } from '../../owner/client.js';
import type { Settings } from '../../config/settings.js';
import type { Records } from '../../owner/records.js';
import { shutOut } from '../../oauth/shut-out.js';
import { messageOf } from '../../lib/failure.js';
import { version } from '../../lib/install.js';
import { newId } from '../../lib/secrets.js';
import { giveConsent } from './consent.js';
import { MemoryProvider } from './provider.js';

export interface SmokeStep {
  name: string;
  result: 'ok' | 'skipped' | 'failed';
  detail?: string;
}

interface SmokeRun {
  settings: Settings;
  records: Records;
  report: (step: SmokeStep) => void;
  local?: boolean;
  /** Signs in and lists the tools, but calls none. */
  handshakeOnly?: boolean;
}

/** Connects as a new client, uses the tools and revokes its grant. Rejects at the first failure. */
export async function runSmoke(run: SmokeRun): Promise<void> {
  const { settings, records, report } = run;
  const { issuer, resource } = await callAdmin<GatewayStatus>(settings, 'status');
  const send: FetchLike = (url, init) =>
    fetch(run.local ? String(url).replace(issuer, settings.localUrl) : url, {
      ...init,
      signal: AbortSignal.timeout(settings.limits.smokeRequestMs),
    });
  const provider = new MemoryProvider(
    'gatehouse smoke',
    settings.REDIRECT_URIS?.[0] ?? 'http://127.0.0.1/callback',
  );
  const client = new Client(
    { name: 'gatehouse-smoke', version },
    { versionNegotiation: { mode: 'auto' } },
  );
  const newTransport = (): StreamableHTTPClientTransport =>
    new StreamableHTTPClientTransport(new URL(resource), { authProvider: provider, fetch: send });

  function revoke(): void {
    const clientId = provider.clientInformation()?.client_id;
    if (clientId) shutOut(records, { clientId, removeClients: true });
  }

  try {
    const transport = newTransport();
    const authorizationUrl = await step(run, `discover and register at ${resource}`, async () => {
      await client.connect(transport).catch((error: unknown) => {
        if (!(error instanceof UnauthorizedError)) throw error;
      });
      if (!provider.authorizationUrl) throw new Error('the server did not ask for authorization');
      return provider.authorizationUrl;
    });
    const answer = await step(run, 'consent with a PIN', () =>
      giveConsent(settings, authorizationUrl, send),
    );
    if (settings.GITHUB_CLIENT_ID)
      report({ name: 'sign in with GitHub', result: 'skipped', detail: 'it needs a person' });
    await step(run, 'get a token', () => transport.finishAuth(answer));
    await step(run, 'refresh it', async () => {
      const result = await auth(provider, { serverUrl: resource, fetchFn: send });
      if (result !== 'AUTHORIZED') throw new Error('the refresh token was refused');
    });
    await step(run, 'list the tools', () =>
      client.connect(newTransport()).then(() => client.listTools()),
    );
    if (!run.handshakeOnly) await useTools(run, client);
    await step(run, 'revoke, and be refused', async () => {
      revoke();
      const headers = { authorization: `Bearer ${provider.tokens()?.access_token}` };
      const { status } = await send(resource, { method: 'POST', headers });
      if (status !== 401) throw new Error(`the revoked token got status ${status}`);
    });
  } finally {
    revoke();
    await client.close();
  }
}

async function useTools(run: SmokeRun, client: Client): Promise<void> {
  async function call(
    name: string,
    input: Record<string, unknown>,
    expected = '',
    isRepeat = false,
  ): Promise<string> {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    // With no sandbox every command asks. The owner, who started this run, has asked for this one.
    const [, approvalId] = /^error=approval_required approval_id=(\w+)/.exec(text) ?? [];
    if (approvalId && name === 'exec_command' && !isRepeat) {
      await callAdmin(run.settings, `approvals/${approvalId}/approve`, { method: 'POST' });
      return call(name, input, expected, true);
    }
    if (isError || !text.includes(expected)) throw new Error(text.replaceAll('\n', ' '));
    return text;
  }

  const permissions = await step(run, 'see the workspaces', () => call('workspace_info', {}));
  const [facts, firstWorkspace] = permissions.split('\n');
  if (/mode=(read-only|ask)|access=read/.test(`${facts} ${firstWorkspace}`)) {
    const detail = 'the policy allows no change without you';
    return run.report({ name: 'write a file and run a command', result: 'skipped', detail });
  }
  const word = newId('smoke');
  const path = `gatehouse-${word}.txt`;
  await step(run, 'write, read and delete a file', async () => {
    await call('write_file', { path, content: `hello ${word}\n` });
    await call('read_file', { path }, `hello ${word}`).finally(() => call('delete_path', { path }));
  });
  await step(run, 'run a command', () =>
    call('exec_command', { cmd: `echo ${word}`, yield_time_ms: 40_000 }, word),
  );
}

async function step<Result>(
  { report }: SmokeRun,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    const result = await work();
    report({ name, result: 'ok' });
    return result;
  } catch (error) {
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    report({ name, result: 'failed', detail: messageOf(error) + cause });
    throw error;
  }
}
