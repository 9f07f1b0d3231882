import { execFileSync } from 'node:child_process';
import { appendFileSync, statfsSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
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

/** Only root can mount, so anyone else runs the test file again as root of a user namespace. */
export function describeWithMounts(name: string, file: string, tests: () => void) {
  if (lacksMounts()) return void describe.skip(name, tests);
  if (process.getuid?.() === 0) return void describe(name, tests);
  test(`${name}, in a user namespace`, { timeout: 0 }, async () => {
    const argv = ['--map-root-user', '--mount', 'vitest', 'run', file];
    const { exitCode } = await execa('unshare', argv, {
      preferLocal: true,
      reject: false,
      stdio: 'inherit',
    });
    expect(exitCode).toBe(0);
  });
}
