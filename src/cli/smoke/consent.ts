import type { FetchLike } from '@modelcontextprotocol/client';
import { callAdmin } from '../../owner/client.js';
import type { Settings } from '../../config/settings.js';
import type { WaitingPin } from '../../oauth/consent/pending.js';

const SCOPES = ['mcp:read', 'mcp:write', 'mcp:delete', 'mcp:shell'];

/** Fills in the consent form as the owner would, and gives the answer meant for the client. */
export async function giveConsent(
  settings: Settings,
  authorizationUrl: URL,
  send: FetchLike,
): Promise<URLSearchParams> {
  const page = await send(authorizationUrl, { redirect: 'manual' });
  const id = /action="\/oauth\/consent\/([\w-]+)"/.exec(await page.text())?.[1];
  if (!id)
    throw new Error(
      `the consent page did not open (status ${page.status}); see "gatehouse status"`,
    );
  const cookie = page.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ');

  async function submit(fields: Record<string, string>): Promise<URL> {
    const body = new URLSearchParams({ decision: 'approve', ...fields });
    for (const scope of SCOPES) body.append('scope', scope);
    const form = new URL(`/oauth/consent/${id}`, authorizationUrl);
    const answer = await send(form, {
      method: 'POST',
      body,
      headers: { cookie },
      redirect: 'manual',
    });
    return new URL(answer.headers.get('location') ?? '', form);
  }

  if (settings.GITHUB_CLIENT_ID && !(await submit({})).href.startsWith(settings.GITHUB_URL)) {
    throw new Error('consent did not lead to GitHub');
  }
  const { pin } = await callAdmin<WaitingPin>(settings, `consents/${id}/pin`, { method: 'POST' });
  const { searchParams } = await submit({ pin });
  if (!searchParams.has('code')) throw new Error('the right PIN gave no code');
  return searchParams;
}
