import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { dashboardLink } from '../../src/owner/client.js';
import type { Site } from './site.js';

/** A fresh browser profile, signed in by a one-time link. `problems` gathers script and CSP errors. */
export async function openDashboard(
  browser: Browser,
  site: Pick<Site, 'settings'>,
  options: BrowserContextOptions = {},
) {
  const page = await (await browser.newContext(options)).newPage();
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) problems.push(message.text());
  });
  await page.goto(await dashboardLink(site.settings));
  await page.getByRole('heading', { name: 'Overview' }).waitFor();

  async function visit(path: string) {
    await page.goto(`${site.settings.adminUrl}/dashboard${path}`);
    await page.locator('#app h1').waitFor();
  }
  return { page, visit, problems };
}

/** What axe-core rates serious or critical. */
export async function seriousFindings(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
