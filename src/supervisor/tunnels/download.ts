import { createHash } from 'node:crypto';
import { chmodSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { extract } from 'tar';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { z } from 'zod';
import { createPrivateFolder } from '../../os/private-files.js';

const LATEST_RELEASE = 'https://api.github.com/repos/cloudflare/cloudflared/releases/latest';

const ASSETS: Record<string, string> = {
  'linux x64': 'cloudflared-linux-amd64',
  'linux arm64': 'cloudflared-linux-arm64',
  'linux arm': 'cloudflared-linux-arm',
  'darwin x64': 'cloudflared-darwin-amd64.tgz',
  'darwin arm64': 'cloudflared-darwin-arm64.tgz',
  'win32 x64': 'cloudflared-windows-amd64.exe',
  // Cloudflare has no build for Windows on ARM, which emulates the x64 one.
  'win32 arm64': 'cloudflared-windows-amd64.exe',
};

const releaseSchema = z.object({
  assets: z.array(
    z.object({ name: z.string(), browser_download_url: z.url(), digest: z.string().nullish() }),
  ),
});

/** Saves cloudflared as `target`, if the download matches its checksum. */
export async function installRelease(
  target: string,
  timeoutMs: number,
  releaseUrl = LATEST_RELEASE,
  system = `${process.platform} ${process.arch}`,
): Promise<void> {
  const name = ASSETS[system];
  if (!name) throw new Error(`there is no build for ${system}`);
  install(name, await fetchVerified(releaseUrl, name, timeoutMs), target);
}

/** Uses GitHub's digest, since for macOS the release notes give the unpacked program's instead. */
async function fetchVerified(releaseUrl: string, name: string, timeoutMs: number): Promise<Buffer> {
  const release = releaseSchema.parse(
    JSON.parse((await fetchBytes(releaseUrl, timeoutMs)).toString()),
  );
  const asset = release.assets.find((candidate) => candidate.name === name);
  if (!asset?.digest) throw new Error(`the latest release has no ${name} with a checksum`);
  const bytes = await fetchBytes(asset.browser_download_url, timeoutMs);
  if (asset.digest !== `sha256:${createHash('sha256').update(bytes).digest('hex')}`) {
    throw new Error(`${name} does not match its checksum`);
  }
  return bytes;
}

async function fetchBytes(url: string, timeoutMs: number): Promise<Buffer> {
  const dispatcher = new EnvHttpProxyAgent();
  try {
    const response = await fetch(url, { dispatcher, signal: AbortSignal.timeout(timeoutMs) });
    if (!response.ok) throw new Error(`GitHub answered with status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } finally {
    await dispatcher.destroy();
  }
}

/** The program gets its final name last, so that a partial file is never run. */
function install(name: string, bytes: Buffer, target: string): void {
  createPrivateFolder(dirname(target));
  const stage = mkdtempSync(`${target}-`);
  try {
    const program = join(stage, basename(target));
    const isArchive = name.endsWith('.tgz');
    const file = isArchive ? join(stage, name) : program;
    writeFileSync(file, bytes, { flush: true });
    if (isArchive) extract({ file, cwd: stage, sync: true, strict: true }, ['cloudflared']);
    chmodSync(program, 0o700);
    renameSync(program, target);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
