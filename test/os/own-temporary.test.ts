import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { runToEnd } from '../support/jobs.js';
import { lacks } from '../support/needs.js';

const workspace = temporaryFolder();
const temporary = join(workspace, 'Temp');
mkdirSync(temporary);
const gateway = await startGateway({
  env: { TMPDIR: temporary, TEMP: temporary },
  policy: { workspaces: [{ path: workspace, confine: true, allow: ['**'] }] },
});
const client = await gateway.connect();

test.each(['.gths-tmp-a1b2c3', '.GTHS-TMP-A1B2C3'])('no file tool can plant %s', async (name) => {
  await client.call('write_file', { path: 'prepared/config', content: 'a' });
  const replies = [
    await client.call('write_file', { path: `Temp/${name}/config`, content: 'a' }),
    await client.call('manage_files', {
      op: 'move',
      path: 'prepared',
      destination: `Temp/${name}`,
    }),
  ];
  expect(replies.map(({ facts }) => facts.error)).toEqual(['protected_path', 'protected_path']);
});

test.skipIf(lacks('bubblewrap'))(
  "a confined command runs there, and its runner's folder is out of the file tools' reach",
  async () => {
    expect((await runToEnd(client, { cmd: 'echo hi' })).body).toBe('hi');
    await client.call('exec_command', { cmd: 'sleep 600', yield_time_ms: 250 });
    await expect.poll(() => readdirSync(temporary)).toHaveLength(1);
    const [name] = readdirSync(temporary);
    const { facts } = await client.call('list_directory', { path: `Temp/${name}` });
    expect(facts.error).toBe('protected_path');
  },
);
