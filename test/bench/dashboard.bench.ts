import { test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import { startGateway } from '../support/gateway.js';
import { oauthClient } from '../support/oauth.js';
import { expectFigure, interleave, milliseconds } from './measure.js';

const REQUESTS = 20;
const PAGES = {
  overview: '',
  activity: 'activity',
  'search with no match': 'activity?text=absent',
  'filter with no match': 'activity?outcome=unknown',
  'one conversation': 'activity?conversation=chat-1',
  access: 'access',
};

/** A connection, and then so many calls, spread over the last day. */
async function gatewayWith(rows: number) {
  const gateway = await startGateway();
  await oauthClient(gateway).connect();
  const { grantId } = await gateway.grant();
  const { database } = gateway.records();
  for (let done = 0; done < rows; done += 10_000) {
    database.run(
      `WITH RECURSIVE numbers(n) AS (SELECT @done UNION ALL SELECT n + 1 FROM numbers LIMIT 10000)
       INSERT INTO journal (at, kind, tool, outcome, grant_id, client, conversation, arguments, detail)
       SELECT CAST(@now - 86400000 * (1 - n / @rows) AS INTEGER), 'call', 'read_file',
              iif(n % 20, 'ok', 'failed'), @grantId, 'Client', 'chat-' || (n % 7),
              json_object('path', printf('src/file-%07d.ts', n)), 'lines=120'
       FROM numbers`,
      { done, rows, grantId, now: Date.now() },
    );
  }
  return gateway;
}

test('dashboard pages with a million journal rows', async () => {
  const [small, large] = [await gatewayWith(10_000), await gatewayWith(1_000_000)];
  for (const [name, path] of Object.entries(PAGES)) {
    const timeOf = (gateway: typeof small) => async () =>
      (await milliseconds(async () => {
        for (let n = 0; n < REQUESTS; n++) await callAdmin(gateway.settings, `views/${path}`);
      })) / REQUESTS;
    const time = await interleave(7, { small: timeOf(small), large: timeOf(large) });
    const basis = `${time.large.toFixed(1)} ms against ${time.small.toFixed(1)} ms with 10,000 rows`;
    expectFigure(`Dashboard, ${name}`, time.large / time.small, '×', { atMost: 2 }, basis);
  }
});
