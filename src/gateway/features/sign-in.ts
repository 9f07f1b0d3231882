import { pinRoutes } from '../../admin/api/pins.js';
import { signInChecks } from '../../oauth/health.js';
import { MINUTE } from '../../platform/durations.js';
import { notify } from '../../platform/notify.js';
import { printable } from '../../platform/text.js';
import type { Core } from '../core.js';

/** Tells the owner about waiting PINs and about grants that were revoked for their safety. */
export function addSignIn(core: Core): void {
  core.health.add(...signInChecks(core));
  core.apiRoutes.push(pinRoutes(core.oauth));

  let notifiedAt = 0;
  core.oauth.pending.on('pin', ({ pin, client, request }) => {
    // Only to a person's terminal: a service's output ends up in a log.
    if (process.stdout.isTTY) {
      process.stdout.write(`PIN ${pin} for request ${request}, from ${printable(client)}\n`);
    }
    // Without GitHub sign-in anyone can cause a PIN, and must not be able to flood the desktop.
    if (Date.now() - notifiedAt < MINUTE) return;
    notifiedAt = Date.now();
    void notify(
      `${client} wants to connect`,
      `Request ${request}. Run "gatehouse pin" to see its PIN.`,
    );
  });

  core.releases.onRevoked((grantId) => {
    const revocation = core.grants.revocationOf(grantId);
    if (revocation?.reason !== 'refresh_reuse' && revocation?.reason !== 'code_replay') return;
    void notify(
      `${revocation.clientName} was disconnected`,
      'A spent credential was used again. Run "gatehouse status".',
    );
  });
}
