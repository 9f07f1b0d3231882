import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { freePort } from '../support/loopback.js';

test('a mistake in the settings does not keep the owner from shutting clients out', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const { token, grantId } = await gateway.grant();
  const say = async (...args: string[]) => String((await gateway.cli(args)).stdout);
  appendFileSync(gateway.settings.envFile, '\nGATEHOUSE_TUNEL=quick\n');
  expect((await gateway.cli(['restart'])).stderr).toContain('GATEHOUSE_TUNEL');

  expect(await say('pause')).toContain('Paused.');
  expect(await say('grants')).toContain(grantId);
  expect(await say('revoke', '--all')).toContain('Revoked');
  expect((await postRpc(gateway.url, token, 'tools/list')).status).toBe(401);
  expect(JSON.parse(await say('dashboard', '--sign-out', '--json'))).toEqual({ signedOut: true });
  expect(await say('resume')).toContain('Resumed.');
  expect((await gateway.cli(['logs'])).exitCode).toBe(0);
  expect(await say('stop')).toBe('Gatehouse has stopped.');
});

test('status does not call a gateway down when only the port setting has changed', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const env = { GATEHOUSE_ADMIN_PORT: String(await freePort()) };
  expect((await gateway.cli(['status'], { env })).stdout).toContain('gateway does not answer');
});
