import { existsSync } from 'node:fs';
import type { Settings } from '../config/settings.js';
import { Failure } from '../platform/failure.js';
import { loadAdminKey } from './key.js';

export class GatewayDown extends Failure {
  constructor() {
    super('gateway_down', 'Gatehouse is not running. Start it with "gatehouse start".');
  }
}

interface AdminRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  body?: unknown;
  timeoutMs?: number;
}

/** Calls `/api/<path>` on the running gateway, as the owner. */
export async function callAdmin<Answer>(
  settings: Settings,
  path: string,
  request: AdminRequest = {},
): Promise<Answer> {
  if (!existsSync(settings.home.adminKey)) throw new GatewayDown();
  const { method = 'GET', body, timeoutMs = 60_000 } = request;
  const headers = new Headers({ authorization: `Bearer ${loadAdminKey(settings.home)}` });
  if (body !== undefined) headers.set('content-type', 'application/json');
  const response = await fetch(`${settings.adminUrl}/api/${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  }).catch(() => {
    throw new GatewayDown();
  });

  const answer: unknown = await response.json().catch(() => undefined);
  if (response.status === 401 || answer === undefined) {
    throw new Failure(
      'foreign_listener',
      `Another program, or a Gatehouse with another home, is listening on ${settings.adminUrl}. Stop it, or set GATEHOUSE_ADMIN_PORT.`,
    );
  }
  if (response.ok) return answer as Answer;
  const { error, message } = answer as { error: string; message: string };
  throw new Failure(error, message);
}

/** As `callAdmin`, but undefined when the gateway is not running. */
export function callAdminIfUp<Answer>(
  settings: Settings,
  path: string,
  request?: AdminRequest,
): Promise<Answer | undefined> {
  return callAdmin<Answer>(settings, path, request).catch((error: unknown) => {
    if (error instanceof GatewayDown) return undefined;
    throw error;
  });
}
