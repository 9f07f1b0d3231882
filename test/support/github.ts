import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { serveOnLoopback } from './loopback.js';

const APP = { id: 'stand-in-app', secret: 'stand-in-app-secret' };

/** GitHub's OAuth app flow, including its habit of sending errors with status 200. */
export async function startGitHub() {
  const behaviour = {
    user: { id: 1001, login: 'Owner' },
    cancels: false,
    /** Called in place of answering the token exchange. */
    stall: undefined as (() => void) | undefined,
    tokenError: undefined as string | undefined,
    issuer: undefined as string | undefined,
  };
  const requestsByCode = new Map<string, URLSearchParams>();
  const tokens: string[] = [];

  function authorize(query: URLSearchParams) {
    const code = randomUUID();
    requestsByCode.set(code, query);
    const back = new URL(query.get('redirect_uri') ?? '');
    back.search = new URLSearchParams({
      ...(behaviour.cancels ? { error: 'access_denied' } : { code }),
      state: query.get('state') ?? '',
      iss: behaviour.issuer ?? `${url}/login/oauth`,
    }).toString();
    return back.href;
  }

  function exchange(form: URLSearchParams) {
    const asked = requestsByCode.get(form.get('code') ?? '');
    requestsByCode.delete(form.get('code') ?? '');
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    if (form.get('client_id') !== APP.id || form.get('client_secret') !== APP.secret) {
      return { error: 'incorrect_client_credentials' };
    }
    if (asked?.get('code_challenge') !== challenge) return { error: 'bad_verification_code' };
    if (behaviour.tokenError) return { error: behaviour.tokenError };
    tokens.push(`gho_${randomUUID().replaceAll('-', '')}`);
    return { access_token: tokens.at(-1), token_type: 'bearer', scope: '' };
  }

  const { url } = await serveOnLoopback(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', url);
    const json = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (pathname === '/login/oauth/authorize') {
      return response.writeHead(302, { location: authorize(searchParams) }).end();
    }
    if (pathname === '/login/oauth/access_token') {
      if (behaviour.stall) return behaviour.stall();
      return json(200, exchange(new URLSearchParams(await text(request))));
    }
    const { authorization = '', 'user-agent': agent } = request.headers;
    const isKnown =
      pathname === '/user' && agent && tokens.includes(authorization.replace('Bearer ', ''));
    return isKnown ? json(200, behaviour.user) : json(401, { message: 'Bad credentials' });
  });

  const env = {
    GATEHOUSE_GITHUB_CLIENT_ID: APP.id,
    GATEHOUSE_GITHUB_CLIENT_SECRET: APP.secret,
    GATEHOUSE_GITHUB_LOGINS: 'owner',
    GATEHOUSE_GITHUB_URL: url,
    GATEHOUSE_GITHUB_API_URL: url,
  };
  return { url, env, behaviour, tokens };
}
