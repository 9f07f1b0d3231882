import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';

test('a mistake in the settings does not keep the owner from revoking, stopping or the logs', async () => {
  const gateway = await startGateway();
  const { token } = await gateway.grant();
  appendFileSync(gateway.settings.envFile, '\nGATEHOUSE_TUNEL=quick\n');
  expect((await gateway.cli(['restart'])).stderr).toContain('GATEHOUSE_TUNEL');

  expect((await gateway.cli(['revoke', '--all'])).stdout).toContain('Revoked');
  expect((await postRpc(gateway.url, token, 'tools/list')).status).toBe(401);
  expect((await gateway.cli(['logs'])).exitCode).toBe(0);
  expect((await gateway.cli(['stop'])).stdout).toBe('Gatehouse has stopped.');
});
