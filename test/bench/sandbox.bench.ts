import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { temporaryFolder } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { createRepository } from '../support/git.js';
import { lacks } from '../support/needs.js';
import { prepareRequest } from './load.js';
import { expectFigure, interleave, milliseconds } from './measure.js';

test.skipIf(lacks('bubblewrap')).each([1000, 100_000])(
  'a confined echo hi among %i files',
  async (count) => {
    const open = temporaryFolder();
    const gateway = await startGateway({
      env: { GATEHOUSE_SHELL: '/bin/bash' },
      policy: (path) => ({
        workspaces: [
          { path, confine: true },
          { path: open, confine: false },
        ],
      }),
    });
    createRepository(gateway, 'app', { 'README.md': '' });
    gateway.write({ 'app/.env': 'TOKEN=secret' });
    for (let index = 0; index < count; index++) {
      const folder = join(gateway.workspace, 'app', String(Math.floor(index / 50)));
      if (index % 50 === 0) mkdirSync(folder);
      writeFileSync(join(folder, `${index}.ts`), '');
    }
    const { token } = await gateway.grant();
    function echoIn(workdir: string, expected: string) {
      const call = { name: 'exec_command', arguments: { cmd: 'echo hi', workdir } };
      const send = prepareRequest(gateway.url, token, 'tools/call', call, expected);
      return () => milliseconds(send);
    }
    const { confined, unconfined } = await interleave(100, {
      confined: echoIn('app', 'exit_code=0 confined=true'),
      unconfined: echoIn(open, 'exit_code=0'),
    });
    const basis = `${confined.toFixed(1)} ms and ${unconfined.toFixed(1)} ms`;
    expectFigure(
      `a confined echo hi in ${count} files, against an unconfined one`,
      confined / unconfined,
      '×',
      { atMost: 5 },
      basis,
    );
  },
);
