import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { stopAllJobs } from '../../src/jobs/client-commands.js';
import { connectToHost, HostConnection, HostLost } from '../../src/jobs/host-connection.js';
import { JobPaths } from '../../src/jobs/paths.js';
import { startHost } from '../../src/jobs/start-host.js';
import { createPrivateFolder } from '../../src/os/private-files.js';
import { onCleanUp, temporaryFolder } from '../support/cleanup.js';
import { isAlive } from '../support/jobs.js';
import { lacks, programPath } from '../support/needs.js';

afterEach(() => vi.unstubAllEnvs());

function newPaths(root = temporaryFolder()) {
  onCleanUp(() => stopAllJobs({ root }));
  return new JobPaths(root);
}

/** Puts a stand-in for systemd-run first on the PATH. */
function fakeSystemdRun(script: string) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'systemd-run'), `#!/bin/sh\necho "$@" > ${folder}/args\n${script}`);
  chmodSync(join(folder, 'systemd-run'), 0o755);
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
  return () => readFileSync(join(folder, 'args'), 'utf8');
}

test('only the owner can find the host, and it answers only its key', async () => {
  const paths = newPaths();
  await startHost(paths);
  const [info] = paths.allHostInfo();
  const modes = [paths.hosts, paths.hostInfoFile(info.id)].map(
    (path) => statSync(path).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600]);
  const stranger = new HostConnection({ ...info, key: 'wrong' }, connect(info.address));
  await expect(stranger.request('shutDown', {})).rejects.toThrow(HostLost);
  expect(isAlive(info.pid)).toBe(true);
});

test('the host stays while a job runs, and exits when idle', async () => {
  const paths = newPaths();
  const host = await connectToHost(paths, await startHost(paths, 1500));
  const spec = { id: 'a', grantId: 'g', cwd: '/', env: {}, input: 'none' as const };
  await host?.request('start', { ...spec, argv: ['/bin/sleep', '2'] });
  expect(await host?.request('wait', { id: 'a' })).toMatchObject({ exitCode: 0 });
  await host?.closed;
  expect(paths.allHostInfo()).toEqual([]);
});

test('a home too long for a socket address works', async () => {
  const paths = newPaths(join(temporaryFolder(), 'long'.repeat(30)));
  await startHost(paths);
  const [{ address }] = paths.allHostInfo();
  expect(existsSync(address)).toBe(true);
  await stopAllJobs({ root: paths.homeRoot });
  await expect.poll(() => existsSync(address)).toBe(false);
});

test("a program that now has a dead host's process id is untouched", async () => {
  const paths = newPaths();
  const bystander = spawn('sleep', ['600']);
  onCleanUp(() => bystander.kill());
  createPrivateFolder(paths.hosts);
  const info = { id: 'host_old', pid: bystander.pid, address: join(paths.hosts, 'old.sock') };
  writeFileSync(paths.hostInfoFile(info.id), JSON.stringify(info));
  expect(await stopAllJobs({ root: paths.homeRoot })).toBe(0);
  expect([isAlive(bystander.pid ?? 0), paths.allHostInfo()]).toEqual([true, []]);
});

test.each([
  ['works', 'shift 4; exec "$@"'],
  ['fails', 'exit 1'],
])(
  'in a systemd service it asks for a scope, and starts once if that %s',
  async (_name, script) => {
    const args = fakeSystemdRun(script);
    const paths = newPaths();
    await startHost(paths, undefined, 'systemd');
    expect(args()).toMatch(/^--user --scope /);
    expect(paths.allHostInfo()).toHaveLength(1);
  },
);

/** Real PowerShell under its Windows name, with stand-ins for the two WMI commands. */
function fakeWmi(create: string) {
  const folder = temporaryFolder();
  const commands = `
    function New-CimInstance($ClassName, [switch]$ClientOnly, $Property) { $Property }
    function Invoke-CimMethod($ClassName, $MethodName, $Arguments) {
      Set-Content ${folder}/flags $Arguments.ProcessStartupInformation.CreateFlags
      ${create}
    }`;
  writeFileSync(join(folder, 'wmi.ps1'), commands);
  const script = `GATEHOUSE_LINE=". ${folder}/wmi.ps1; $GATEHOUSE_LINE" exec ${programPath('pwsh')} "$@"`;
  writeFileSync(join(folder, 'pwsh.exe'), `#!/bin/sh\n${script}`, { mode: 0o755 });
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
  return () => Number(readFileSync(join(folder, 'flags'), 'utf8'));
}

test.skipIf(lacks('pwsh')).each([
  [
    'works',
    `sh -c "$($Arguments.CommandLine) by-wmi > /dev/null 2>&1 &"; @{ ReturnValue = 0 }`,
    true,
  ],
  ['is denied', '@{ ReturnValue = 2 }', false],
])(
  'as a scheduled task it breaks away through WMI, and starts once if that %s',
  async (_name, create, isByWmi) => {
    const flags = fakeWmi(create);
    const paths = newPaths(join(temporaryFolder(), "Zoë's home"));
    await startHost(paths, undefined, 'task-scheduler');
    expect(flags()).toBe(0x1000008);
    const [{ pid }, ...others] = paths.allHostInfo();
    const command = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)]);
    expect([command.includes('by-wmi'), others]).toEqual([isByWmi, []]);
  },
);
