import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { stopAllJobs } from '../../src/jobs/client-commands.js';
import { connectToHost, HostConnection, HostLost } from '../../src/jobs/host-connection.js';
import { JobPlaces } from '../../src/jobs/places.js';
import { startHost } from '../../src/jobs/start-host.js';
import { createPrivateFolder } from '../../src/os/private-files.js';
import { onCleanUp, temporaryFolder } from '../support/cleanup.js';
import { isAlive } from '../support/jobs.js';
import { lacks, programPath } from '../support/needs.js';

afterEach(() => vi.unstubAllEnvs());

function newPlaces(root = temporaryFolder()) {
  onCleanUp(() => stopAllJobs({ root }));
  return new JobPlaces(root);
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
  const places = newPlaces();
  await startHost(places);
  const [card] = places.cards();
  const modes = [places.hosts, places.cardFile(card.id)].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
  const stranger = new HostConnection({ ...card, key: 'wrong' }, connect(card.address));
  await expect(stranger.request('shutDown', {})).rejects.toThrow(HostLost);
  expect(isAlive(card.pid)).toBe(true);
});

test('the host stays while a job runs, and leaves when idle', async () => {
  const places = newPlaces();
  const host = await connectToHost(places, await startHost(places, 1500));
  const spec = { id: 'a', grantId: 'g', cwd: '/', env: {}, input: 'none' as const };
  await host?.request('start', { ...spec, argv: ['/bin/sleep', '2'] });
  expect(await host?.request('wait', { id: 'a' })).toMatchObject({ exitCode: 0 });
  await host?.closed;
  expect(places.cards()).toEqual([]);
});

test('a home too long for a socket address works', async () => {
  const places = newPlaces(join(temporaryFolder(), 'long'.repeat(30)));
  await startHost(places);
  const [{ address }] = places.cards();
  expect(existsSync(address)).toBe(true);
  await stopAllJobs({ root: places.homeRoot });
  await expect.poll(() => existsSync(address)).toBe(false);
});

test("a program that now has a dead host's process id is untouched", async () => {
  const places = newPlaces();
  const bystander = spawn('sleep', ['600']);
  onCleanUp(() => bystander.kill());
  createPrivateFolder(places.hosts);
  const card = { id: 'host_old', pid: bystander.pid, address: join(places.hosts, 'old.sock') };
  writeFileSync(places.cardFile(card.id), JSON.stringify(card));
  expect(await stopAllJobs({ root: places.homeRoot })).toBe(0);
  expect([isAlive(bystander.pid ?? 0), places.cards()]).toEqual([true, []]);
});

test.each([
  ['works', 'shift 4; exec "$@"'],
  ['fails', 'exit 1'],
])(
  'in a systemd service it asks for a scope, and starts once if that %s',
  async (_name, script) => {
    const args = fakeSystemdRun(script);
    const places = newPlaces();
    await startHost(places, undefined, 'systemd');
    expect(args()).toMatch(/^--user --scope /);
    expect(places.cards()).toHaveLength(1);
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
    const places = newPlaces(join(temporaryFolder(), "Zoë's home"));
    await startHost(places, undefined, 'task-scheduler');
    expect(flags()).toBe(0x1000008);
    const [{ pid }, ...others] = places.cards();
    const command = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)]);
    expect([command.includes('by-wmi'), others]).toEqual([isByWmi, []]);
  },
);
