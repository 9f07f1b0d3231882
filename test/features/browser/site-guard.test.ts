import { expect, test } from 'vitest';
import type { Failure } from '../../../src/lib/failure.js';
import { PolicyFile } from '../../../src/policy/policy-file.js';
import { SiteGuard } from '../../../src/features/browser/site-guard.js';
import { createSite } from '../../support/site.js';

const site = await createSite({
  env: { GATEHOUSE_PUBLIC_URL: 'https://gate.test' },
  policy: {
    browser: { deny: ['https://Bank.test/', '*.ads.test', 'localhost:5432', 'bücher.test'] },
  },
});
const policy = new PolicyFile(site.settings);
const guard = new SiteGuard(site.settings, policy);

function decisionOn(address: string) {
  try {
    return guard.requireAllowedUrl(address);
  } catch (error) {
    return (error as Failure).code;
  }
}

test.each([
  ['localhost:3000/a', 'http://localhost:3000/a'],
  [' docs.test/a ', 'https://docs.test/a'],
  ['notbank.test', 'https://notbank.test/'],
  ['HTTP://www.BANK.test.:8080', 'site_denied'],
  ['https://docs.test@bank.test', 'site_denied'],
  ['a.b.ads.test', 'site_denied'],
  ['xn--bcher-kva.test', 'site_denied'],
  ['http://[::ffff:127.0.0.1]:5432', 'site_denied'],
  ['http://0x7f.1:5432', 'site_denied'],
  ['http://GATE.test./approvals/1', 'protected_page'],
  [`http://[::1]:${site.settings.ADMIN_PORT}`, 'protected_page'],
  ['FILE:///page.html', 'not_a_web_page'],
  ['C:\\page.html', 'not_a_web_page'],
  ['about:settings', 'not_a_web_page'],
  ['/page.html', 'invalid_url'],
  ['two words', 'invalid_url'],
])('%s gives %s', (address, decision) => {
  expect(decisionOn(address)).toBe(decision);
});

test('a site rule with a path is refused, since it could not be kept', () => {
  expect(() => policy.build('browser: { deny: bank.test/login }')).toThrow('a host with no path');
});
