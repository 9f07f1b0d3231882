import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { offlineChromium } from '../features/browser/support.js';
import { onCleanUp, temporaryFolder } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { expectOutput, runToEnd } from '../support/jobs.js';
import { freePort } from '../support/loopback.js';
import { lacks } from '../support/needs.js';

function tarball(files: Record<string, string | object>) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, 'package', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  }
  return execFileSync('tar', ['-cz', 'package'], { cwd: folder });
}

/** A registry with one package, as an owner's mirror would serve it. */
async function serveRegistry() {
  const manifest = { name: 'shout', version: '1.0.0' };
  const packed = tarball({
    'package.json': manifest,
    'index.js': 'module.exports = (text) => text.toUpperCase();',
  });
  const server = createServer(({ url = '' }, response) => {
    if (url.endsWith('.tgz')) return response.end(packed);
    const versions = {
      '1.0.0': { ...manifest, dist: { tarball: `${origin}/shout/-/shout-1.0.0.tgz` } },
    };
    return response.end(
      JSON.stringify({ name: 'shout', 'dist-tags': { latest: '1.0.0' }, versions }),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanUp(() => server.close());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return origin;
}

test.skipIf(lacks('bubblewrap') || lacks('chromium'))(
  'with no policy file, a whole piece of work costs one approval, for the push',
  async () => {
    const gateway = await startGateway({
      env: offlineChromium().env,
    });
    rmSync(gateway.settings.home.policy);
    writeFileSync(
      join(gateway.user, '.gitconfig'),
      '[user]\nname = Owner\nemail = owner@example.com\n',
    );
    writeFileSync(join(gateway.user, '.npmrc'), `registry=${await serveRegistry()}\n`);
    const remote = join(gateway.user, 'shop.git');
    execFileSync('git', ['init', '--quiet', '--bare', remote]);
    const client = await gateway.connect();
    const workspace = (await client.call('workspace_info')).body.match(/workspace=(\S+)/)![1];
    writeFileSync(
      join(workspace, 'shop.tgz'),
      tarball({
        'package.json': {
          scripts: { test: 'node --test', dev: 'node --env-file=.env server.js' },
          dependencies: { shout: '^1.0.0' },
        },
        '.gitignore': 'node_modules\n.env\n',
        'title.js': "module.exports = require('shout')('helo');\n",
        'title.test.js': "require('assert').equal(require('./title'), 'HELLO');\n",
        'server.js':
          "require('http').createServer((_, reply) => reply.end(`<!doctype html><h1>${require('./title')}</h1>`)).listen(process.env.PORT, () => console.log('ready'));\n",
      }),
    );
    async function run(cmd: string, workdir = 'package') {
      const { text, facts } = await runToEnd(client, { cmd, workdir });
      expect(text).toMatch(/exit_code=0 .*confined=true/);
      return facts;
    }

    const port = await freePort();
    await run('tar -xzf shop.tgz', '.');
    await run(`npm install --no-audit --no-fund && echo PORT=${port} > .env`);
    await client.call('edit_file', {
      path: 'package/title.js',
      edits: [{ old_text: 'helo', new_text: 'hello' }],
    });
    await run('npm test');
    const server = await client.call('exec_command', {
      cmd: 'npm run dev',
      workdir: 'package',
      yield_time_ms: 0,
    });
    await expectOutput(client, server.facts.job_id, 'ready');
    const url = `http://localhost:${port}/`;
    expect((await client.call('wait_for', { url, text: 'HELLO' })).facts.met).toBe('true');
    const { tab_id } = (await client.call('browser_control', { op: 'open', url })).facts;
    expect((await client.call('browser_snapshot', { tab_id })).body).toContain('heading "HELLO"');
    await run(
      `git init -q -b main && git add -A && git commit -qm Shop && git remote add origin ${remote}`,
    );

    const push = () => runToEnd(client, { cmd: 'git push -u origin main', workdir: 'package' });
    await gateway.cli(['approve', (await push()).facts.approval_id]);
    expect((await push()).facts.exit_code).toBe('0');
    const pushed = execFileSync('git', ['log', '--format=%an %s', 'main'], {
      cwd: remote,
      encoding: 'utf8',
    });
    expect(pushed).toBe('Owner Shop\n');
    expect(readFileSync(join(workspace, 'package/.git/config'), 'utf8')).toContain(
      'remote = origin',
    );
    expect(gateway.records().database.all('SELECT tool FROM approvals')).toHaveLength(1);
  },
);
