import type { OAuth2Namespace } from '@fastify/oauth2';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Settings } from '../../config/settings.js';
import { sendPage } from '../../pages/layout.js';
import { MINUTE } from '../../lib/durations.js';
import { messageOf } from '../../lib/failure.js';
import { shorten } from '../../lib/text.js';
import type { Database } from '../../store/database.js';
import { EndedPage } from '../consent/pages.js';
import type { OAuthEvents } from '../events.js';
import { perMinute } from '../limits.js';
import { Parameters } from '../parameters.js';
import { type GitHubUser, isAllowedUser } from './identities.js';

const CALLBACK_PATH = '/oauth/github/callback';

const userSchema = z.object({ id: z.int(), login: z.string().min(1) });
const tokenSchema = z.object({ access_token: z.string().optional(), error: z.string().optional() });

export type SignInResult =
  | { status: 'allowed'; login: string }
  | { status: 'cancelled' }
  | { status: 'not_allowed' | 'failed'; problem: string };

/** Gives the address that the browser goes to after GitHub. It may set cookies on the reply. */
export type AfterSignIn = (result: SignInResult, reply: FastifyReply) => string;

/** Asks GitHub who is at the browser. Nothing is remembered, and GitHub's token is dropped. */
export class GitHubSignIn {
  private readonly byState = new LRUCache<string, AfterSignIn>({ max: 500, ttl: 10 * MINUTE });
  private flow?: OAuth2Namespace;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly events: OAuthEvents,
  ) {}

  async register(app: FastifyInstance): Promise<void> {
    const { issuer, GITHUB_URL, GITHUB_CLIENT_ID = '', GITHUB_CLIENT_SECRET = '' } = this.settings;
    const { fastifyOauth2 } = await import('@fastify/oauth2');
    await app.register(fastifyOauth2, {
      name: 'oauth2GitHub',
      credentials: {
        client: { id: GITHUB_CLIENT_ID, secret: GITHUB_CLIENT_SECRET },
        auth: { ...fastifyOauth2.GITHUB_CONFIGURATION, tokenHost: GITHUB_URL },
        options: { authorizationMethod: 'body' },
        http: { timeout: this.settings.limits.gitHubMs },
      },
      callbackUri: issuer + CALLBACK_PATH,
      callbackUriParams: { allow_signup: 'false' },
      scope: [],
      pkce: 'S256',
      hostPrefixedCookies: issuer.startsWith('https:'),
      cookie: { path: '/' },
    });
    this.flow = app.oauth2GitHub;
    app.get(CALLBACK_PATH, perMinute(60), (request, reply) => this.finish(request, reply));
  }

  /** Gives the address of GitHub's sign-in page for this browser. */
  async begin(request: FastifyRequest, reply: FastifyReply, after: AfterSignIn): Promise<string> {
    const address = await this.registeredFlow().generateAuthorizationUri(request, reply);
    this.byState.set(new URL(address).searchParams.get('state') ?? '', after);
    return address;
  }

  private async finish(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const query = new Parameters(request.query);
    const state = query.required('state');
    const after = this.byState.get(state);
    if (!after) return sendPage(reply, <EndedPage />, 400);
    this.byState.delete(state);

    const result = await this.judge(query, request, reply);
    const { status, ...rest } = result;
    this.events.recordAnonymous('github_sign_in', {
      outcome: status === 'allowed' ? 'ok' : 'refused',
      detail: [status, ...Object.values(rest)].join(': '),
    });
    return reply.redirect(after(result, reply), 303);
  }

  private async judge(
    query: Parameters,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<SignInResult> {
    if (query.optional('error') === 'access_denied') return { status: 'cancelled' };
    let user: GitHubUser;
    try {
      user = await this.fetchUser(await this.fetchToken(query, request, reply));
    } catch (error) {
      const problem = `GitHub sign-in failed (${shorten(messageOf(error), 100)}). Try again; if it keeps failing, run "gatehouse doctor".`;
      return { status: 'failed', problem };
    }
    if (isAllowedUser(this.database, this.settings, user))
      return { status: 'allowed', login: user.login };
    const problem = `The GitHub account ${user.login} is not allowed here. Switch accounts on GitHub and try again.`;
    return { status: 'not_allowed', problem };
  }

  /** The plugin checks the state cookie, but neither `error`, `iss` nor an error sent as a 200. */
  private async fetchToken(
    query: Parameters,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<string> {
    const refusal = query.optional('error');
    if (refusal) throw new Error(refusal);
    const issuer = query.optional('iss');
    if (issuer && issuer !== `${this.settings.GITHUB_URL}/login/oauth`) {
      throw new Error('the answer came from another issuer');
    }
    const { token } = await this.registeredFlow().getAccessTokenFromAuthorizationCodeFlow(
      request,
      reply,
    );
    const { access_token: accessToken, error } = tokenSchema.parse(token);
    if (error || !accessToken) throw new Error(error ?? 'no token was returned');
    return accessToken;
  }

  private async fetchUser(accessToken: string): Promise<GitHubUser> {
    const response = await fetch(`${this.settings.GITHUB_API_URL}/user`, {
      headers: {
        authorization: `Bearer ${accessToken}`,
        accept: 'application/vnd.github+json',
        'user-agent': 'Gatehouse',
      },
      signal: AbortSignal.timeout(this.settings.limits.gitHubMs),
    });
    if (!response.ok) throw new Error(`its API answered with status ${response.status}`);
    return userSchema.parse(await response.json());
  }

  private registeredFlow(): OAuth2Namespace {
    if (!this.flow) throw new Error('GitHub sign-in is not registered');
    return this.flow;
  }
}
