import { SECOND } from '../lib/durations.js';
import { errorCode, Failure } from '../lib/failure.js';
import { poll } from '../lib/poll.js';

/** Long enough for a restart, yet short enough to leave the call most of a client's usual minute. */
const RESTART_WAIT_MS = 15 * SECOND;

type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** A `fetch` that waits out a restart, and repeats a request only if the gateway cannot have run it. */
export function gatewayFetch(newToken: () => Promise<string>): Fetch {
  let token: string | undefined;

  async function deliver(url: string | URL, init: RequestInit): Promise<Response> {
    token ??= await newToken();
    const headers = new Headers(init.headers);
    headers.set('authorization', `Bearer ${token}`);
    // A keep-alive connection that a restart has closed would look like a call that was cut off.
    headers.set('connection', 'close');
    const send = async (): Promise<Response | undefined> => {
      const response = await fetch(url, { ...init, headers }).catch(explainUnlessRefused);
      // The gateway sends Retry-After with a 503 only while it shuts down, and reads no such request.
      const isClosing = response?.status === 503 && response.headers.has('retry-after');
      return isClosing ? undefined : response;
    };
    const response = await poll(send, {
      deadline: performance.now() + RESTART_WAIT_MS,
      intervalMs: 200,
    });
    if (response) return response;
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
