import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { create } from 'tar';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import which from 'which';
import { MINUTE } from '../../src/lib/durations.js';
import { installRelease } from '../../src/supervisor/tunnels/download.js';
import { temporaryFolder } from '../support/cleanup.js';
import { serveOnLoopback } from '../support/loopback.js';

const PROGRAM = '#!/bin/sh\necho stand-in\n';
const folder = temporaryFolder();
writeFileSync(join(folder, 'cloudflared'), PROGRAM);
create({ file: join(folder, 'mac.tgz'), cwd: folder, gzip: true, sync: true }, ['cloudflared']);
const files: Record<string, Buffer> = {
  'cloudflared-linux-amd64': Buffer.from(PROGRAM),
  'cloudflared-darwin-arm64.tgz': readFileSync(join(folder, 'mac.tgz')),
};

/** A release as GitHub serves it: a list with digests, and downloads that redirect. */
async function startRelease(fault?: string) {
  const { url } = await serveOnLoopback((request, response) => {
    const [, route, name] = (request.url ?? '').split('/');
    if (fault === 'rate limit') return response.writeHead(403).end();
    if (route === 'download') return response.writeHead(302, { location: `/store/${name}` }).end();
    if (route === 'store') {
      if (fault === 'cut off') return response.write('#!', () => response.destroy());
      return response.end(fault === 'altered' ? 'something else' : files[name]);
    }
    const assets = Object.entries(files).map(([asset, bytes]) => ({
      name: asset,
      browser_download_url: `${url}/download/${asset}`,
      digest:
        fault === 'no digest' ? null : `sha256:${createHash('sha256').update(bytes).digest('hex')}`,
    }));
    return response.end(JSON.stringify({ assets }));
  });
  return `${url}/latest`;
}

beforeEach(() => void vi.stubEnv('no_proxy', '127.0.0.1'));
afterEach(() => void vi.unstubAllEnvs());

const newTarget = () => join(temporaryFolder(), 'bin', 'cloudflared');

test.each(['linux x64', 'darwin arm64'])('installs the release for %s', async (system) => {
  const target = newTarget();
  await installRelease(target, MINUTE, await startRelease(), system);
  expect(readFileSync(await which(target), 'utf8')).toBe(PROGRAM);
  expect(readdirSync(dirname(target))).toEqual(['cloudflared']);
});

test.each([
  ['altered', 'does not match its checksum'],
  ['no digest', 'with a checksum'],
  ['cut off', /terminated|fetch failed/],
  ['rate limit', 'status 403'],
])('installs nothing after the fault "%s"', async (fault, reason) => {
  const target = newTarget();
  await expect(
    installRelease(target, MINUTE, await startRelease(fault), 'linux x64'),
  ).rejects.toThrow(reason);
  expect(existsSync(dirname(target))).toBe(false);
});

test('a download that stalls ends at its time limit', async () => {
  const { url } = await serveOnLoopback((_request, response) => response.write('{'));
  await expect(installRelease(newTarget(), 100, url, 'linux x64')).rejects.toThrow('timeout');
});
