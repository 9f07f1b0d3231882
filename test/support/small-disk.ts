import { execFileSync } from 'node:child_process';
import { appendFileSync, statfsSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { onCleanUp } from './cleanup.js';
import { lacksMounts } from './needs.js';

/** Puts a tmpfs on the folder, so that filling it harms nothing else. */
export function mountSmallDisk(folder: string, megabytes: number) {
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m,mode=700`, 'tmpfs', folder]);
  onCleanUp(() => execFileSync('umount', ['--lazy', folder]));
}

export function resizeDisk(folder: string, megabytes: number) {
  execFileSync('mount', ['-o', `remount,size=${Math.ceil(megabytes)}m`, folder]);
}

export function freeBytes(folder: string) {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/** Appends to the file until not a byte is free. */
export function fillDisk(file: string) {
  const block = Buffer.alloc(1024 * 1024);
  expect(() => {
    for (let count = 0; count < 256; count++) appendFileSync(file, block);
  }).toThrow('ENOSPC');
}

/**
 * For `describe.runIf`. Only root can mount, so for anyone else this adds a test that runs the
 * file again as root of a user namespace.
 */
export function canMountIn(testFile: string) {
  const [isPossible, isRoot] = [!lacksMounts(), process.getuid?.() === 0];
  const reruns = isPossible && !isRoot ? [testFile] : [];
  test.each(reruns)('in a user namespace: %s', { timeout: 0 }, async (file) => {
    const argv = ['--map-root-user', '--mount', 'vitest', 'run', file];
    const options = { preferLocal: true, reject: false, stdio: 'inherit' } as const;
    expect((await execa('unshare', argv, options)).exitCode).toBe(0);
  });
  return isPossible && isRoot;
}
