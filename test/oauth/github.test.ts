import { expect, onTestFinished, test, vi } from 'vitest';
import { MINUTE, SECOND } from '../../src/lib/durations.js';
import { skipAhead, stopClock } from '../support/clock.js';
import { startGitHub } from '../support/github.js';
import { startInProcess } from '../support/in-process.js';
import { serveOnLoopback } from '../support/loopback.js';

const github = await startGitHub();
const asking = { env: github.env, policy: { mode: 'ask' } };
const site = await startInProcess(asking);

/** A browser on its way to an approval's page, stopped just before it returns from GitHub. */
async function signIn(gateway = site) {
  const { call } = await gateway.connect();
  const { approval_id } = (await call('write_file', { path: 'a', content: '' })).facts;
  const link = `${gateway.url}/approvals/${approval_id}`;
  const cookies: string[] = [];
  async function visit(address: string | null) {
    const headers = { cookie: cookies.join('; ') };
    const response = await fetch(new URL(address ?? '', link), { headers, redirect: 'manual' });
    cookies.push(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
    return {
      next: response.headers.get('location'),
      status: response.status,
      html: await response.text(),
    };
  }
  const callback = (await visit((await visit(link)).next)).next;
  const comeBack = () => visit(callback);
  return {
    link,
    comeBack,
    page: async () => (await visit((await comeBack()).next)).html,
    state: () => gateway.core.gate.approvals.get(approval_id).state,
  };
}

/** The caches that hold sign-ins read the clock at most once a millisecond. */
function stopCacheClock() {
  const pass = stopClock();
  return async (milliseconds: number) => {
    pass(milliseconds);
    await new Promise((resolve) => setTimeout(resolve, 2));
  };
}

test('a visit to GitHub may take ten minutes', async () => {
  const pass = stopCacheClock();
  const [prompt, late] = [await signIn(), await signIn()];
  await pass(10 * MINUTE - SECOND);
  expect((await prompt.comeBack()).status).toBe(303);
  await pass(SECOND + 1);
  expect((await late.comeBack()).status).toBe(400);
});

test("an approval's form lasts ten minutes, and the approval then still waits", async () => {
  const pass = stopCacheClock();
  async function openForm() {
    const { link, page, state } = await signIn();
    const ticket = /name="ticket" value="([^"]+)"/.exec(await page())?.[1] ?? '';
    return async () => {
      const body = new URLSearchParams({ decision: 'approve', ticket });
      await (await fetch(link, { method: 'POST', body })).text();
      return state();
    };
  }
  const [prompt, late] = [await openForm(), await openForm()];
  await pass(10 * MINUTE - SECOND);
  expect(await prompt()).toBe('approved');
  await pass(SECOND + 1);
  expect(await late()).toBe('waiting');
});

test("GitHub's API has a limited time to answer", async () => {
  const asked = vi.fn();
  const env = { ...github.env, GATEHOUSE_GITHUB_API_URL: (await serveOnLoopback(asked)).url };
  const hurried = await startInProcess({ ...asking, env, limits: { gitHubMs: SECOND } });
  const { page } = await signIn(hurried);
  expect(await page()).toMatch(/GitHub sign-in failed \(.*timeout\). Try again/);
  expect(asked).toHaveBeenCalled();
});

test("so has GitHub's token exchange", async () => {
  const { page } = await signIn(await startInProcess({ ...asking, limits: { gitHubMs: 50 } }));
  github.behaviour.stall = () => {};
  onTestFinished(() => (github.behaviour.stall = undefined));
  expect(await page()).toMatch(/GitHub sign-in failed \(.*timeout\). Try again/);
});

test('the 501st visit to GitHub pushes out the oldest', async () => {
  const [oldest, next] = [await signIn(), await signIn()];
  for (let count = 2; count < 501; count++) {
    const headers = { 'cf-connecting-ip': `198.51.100.${10 + (count % 100)}` };
    await (await fetch(next.link, { headers, redirect: 'manual' })).text();
  }
  expect([(await oldest.comeBack()).status, (await next.comeBack()).status]).toEqual([400, 303]);
});

test('one address may return from GitHub 60 times a minute', async () => {
  skipAhead(0);
  const headers = { 'cf-connecting-ip': '198.51.100.7' };
  const statuses: number[] = [];
  for (let count = 0; count < 61; count++) {
    const response = await fetch(`${site.url}/oauth/github/callback?state=x`, { headers });
    await response.text();
    statuses.push(response.status);
  }
  expect(statuses.indexOf(429)).toBe(60);
});
