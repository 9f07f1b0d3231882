import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../lib/durations.js';
import { errorCode, Failure } from '../lib/failure.js';

/** Covers a restart, and leaves a call its time within a client's usual minute. */
const PATIENCE_MS = 15 * SECOND;

type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** A `fetch` that waits out a restart, and repeats a request only if the gateway cannot have run it. */
export function gatewayFetch(newToken: () => Promise<string>): Fetch {
  let token: string | undefined;

  async function deliver(url: string | URL, init: RequestInit): Promise<Response> {
    token ??= await newToken();
    const headers = new Headers(init.headers);
    headers.set('authorization', `Bearer ${token}`);
    // A kept connection that a restart has closed would look like a call that was cut off.
    headers.set('connection', 'close');
    const deadline = Date.now() + PATIENCE_MS;
    do {
      const response = await fetch(url, { ...init, headers }).catch(explainUnlessRefused);
      if (response && !(await isShuttingDown(response))) return response;
      await sleep(200);
    } while (Date.now() < deadline);
    throw new Failure('gateway_down', 'Gatehouse is not running. Start it with "gatehouse start".');
  }

  return async (url, init = {}) => {
    // The gateway is stateless, and has no stream to open.
    if (init.method !== 'POST') return new Response(null, { status: 405 });
    let response = await deliver(url, init);
    if (response.status === 401) {
      token = undefined;
      response = await deliver(url, init);
    }
    if (response.status === 401) {
      throw new Failure(
        'foreign_listener',
        `Another program, or a Gatehouse with other settings, answers at ${String(url)}. Run "gatehouse doctor".`,
      );
    }
    // There is no OAuth to step up with here, and the body is a reply that names the missing scope.
    const lacksScope = response.status === 403 && response.headers.has('www-authenticate');
    return lacksScope ? new Response(response.body, { headers: response.headers }) : response;
  };
}

function explainUnlessRefused(error: Error): undefined {
  if (errorCode(error.cause) === 'ECONNREFUSED') return undefined;
  throw new Failure(
    'connection_lost',
    'Gatehouse stopped before it answered, so the call may or may not have run. Check before you repeat it.',
  );
}

/** While it closes, Fastify turns requests away unread, in its own words rather than JSON-RPC. */
async function isShuttingDown(response: Response): Promise<boolean> {
  return response.status === 503 && !(await response.clone().text()).includes('"jsonrpc"');
}
