import { expect, test } from 'vitest';
import { type HourOfCalls, type JournalPage, SEARCH_WINDOW } from '../../src/owner/activity.js';
import { callAdmin } from '../../src/owner/client.js';
import { startInProcess } from '../support/in-process.js';
import { oauthClient } from '../support/oauth.js';

const site = await startInProcess();
const { journal, database, adminKey } = site.core;
const get = <Answer>(path: string) => callAdmin<Answer>(site.settings, path);

async function download(query: string) {
  const headers = { authorization: `Bearer ${adminKey}` };
  return (await fetch(`${site.settings.adminUrl}/api/journal/export?${query}`, { headers })).text();
}

test('the diagnosis says where a connection attempt stopped, and why', async () => {
  const attempt = async () => (await get<{ lastAttempt: object }>('diagnosis')).lastAttempt;
  const discover = () => fetch(`${site.url}/.well-known/oauth-authorization-server`);
  expect(await attempt()).toBeNull();
  await discover();
  await oauthClient(site).register({ redirect_uris: ['https://elsewhere.example/back'] });
  const problem = expect.stringContaining('redirect');
  await expect.poll(attempt).toMatchObject({ reached: 'discovered', problem });
  await oauthClient(site).connect();
  await discover();
  journal.flush();
  expect(await attempt()).toEqual({
    reached: 'token issued',
    client: 'Test app',
    at: expect.any(Number),
  });
});

test('the chart counts each call once, however it ends', async () => {
  const call = { kind: 'call', tool: 'counted' } as const;
  journal.record(call, { outcome: 'refused' });
  journal.finish(journal.start(call), { outcome: 'failed' });
  journal.finish(journal.start(call), { outcome: 'ok' });
  const hours = await get<HourOfCalls[]>('journal/hours');
  const total = (name: keyof HourOfCalls) => hours.reduce((sum, hour) => sum + hour[name], 0);
  expect([hours.length, total('calls'), total('failures')]).toEqual([24, 3, 2]);
});

test('an export is harmless in a spreadsheet and in a terminal', async () => {
  journal.record(
    { kind: 'call', tool: '@odd', client: '=1+1' },
    { outcome: 'ok', detail: '\u001b[2J\u009b' },
  );
  const csv = await download('tool=@odd');
  expect(csv).toContain(`"'@odd"`);
  expect(csv).toContain(`"'=1+1"`);
  const lines = await download('tool=@odd&format=jsonl');
  expect(JSON.parse(lines).client).toBe('=1+1');
  expect((csv + lines).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('search and export reach past the window that a live page looks at', async () => {
  journal.record({ kind: 'call', tool: 'needle' });
  database.transaction(() => {
    for (let n = 0; n < SEARCH_WINDOW; n++) journal.record({ kind: 'call', tool: 'hay' });
  });
  const live = await get<{ html: string }>('views/activity?text=needle');
  expect(live.html).toContain('Search all older entries');
  const deep = await get<{ html: string }>('views/activity?text=needle&deep=1');
  expect(deep.html).toContain('>needle</strong>');
  expect((await get<JournalPage>('journal?text=needle')).rows).toHaveLength(1);

  const lines = (await download('tool=hay&format=jsonl')).trim().split('\n');
  expect([lines.length, new Set(lines).size]).toEqual([SEARCH_WINDOW, SEARCH_WINDOW]);
});

test('a bad filter is refused by name', async () => {
  await expect(get('journal?outcome=great')).rejects.toThrow('outcome');
  await expect(get('journal?limit=1001')).rejects.toThrow('limit');
});
