import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSite } from '../support/site.js';

const site = await createSite();
await site.grant();
const entry = { level: 'info', time: new Date().toISOString(), name: 'gateway' };
mkdirSync(site.settings.home.logs, { recursive: true });
writeFileSync(join(site.settings.home.logs, 'gateway.log'), `${JSON.stringify(entry)}\n`);

test.each(['status', 'journal --follow', 'logs --follow'])(
  '%s ends quietly when its reader has left',
  async (command) => {
    const child = site.cli(command.split(' '));
    child.stdout.destroy();
    expect(await child).toMatchObject({ exitCode: 0, stderr: '' });
  },
);
