import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../src/lib/durations.js';
import { signInChecks } from '../../src/oauth/health.js';
import { skipAhead } from '../support/clock.js';
import { startInProcess } from '../support/in-process.js';
import { oauthClient } from '../support/oauth.js';

const gateway = await startInProcess();
const oauth = oauthClient(gateway);

async function expectWarningForAWeek(name: string) {
  const check = signInChecks(gateway.core).find((one) => one.name === name);
  skipAhead(7 * DAY - 1);
  expect(await check?.run()).toMatchObject({ state: 'warning' });
  skipAhead(2);
  expect(await check?.run()).toBeUndefined();
}

test('a replayed code is warned of for a week', async () => {
  skipAhead(0);
  await oauth.token((await oauth.connect()).form);
  await expectWarningForAWeek('token reuse');
});

test('so is a token from a reply that was taken for lost', async () => {
  const { refresh, refreshToken } = await oauth.connect();
  const lost = (await refresh(refreshToken)).body;
  skipAhead(20 * MINUTE);
  await refresh(refreshToken);
  await refresh(lost.refresh_token);
  await expectWarningForAWeek('shared tokens');
});
