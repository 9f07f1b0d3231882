import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { DriverProcess } from '../../../src/desktop/driver-process.js';
import type { TestClient } from '../../support/client.js';
import {
  listWindows,
  startDesktop,
  type TestDesktop,
  useWindow,
  writeProgram,
} from '../../support/desktop.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';
import { UnknownOutcome } from '../../../src/lib/failure.js';

describe.skipIf(lacks('desktop'))('a desktop that is not well', () => {
  let desktop: TestDesktop;
  let gateway: TestGateway;
  let client: TestClient;

  /** The gateway's only child. Zero, which would mean a whole process group, is never returned. */
  function driverPid() {
    const pid = gateway.pid();
    const child = Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));
    return child > 0 ? child : undefined;
  }

  beforeAll(async () => {
    desktop = await startDesktop();
    gateway = await startGateway({ env: { ...desktop.env, GATEHOUSE_NOTIFICATIONS: 'true' } });
    client = await gateway.connect();
  });

  test('the driver starts on first use, and its crash costs nothing but a restart', async () => {
    expect(driverPid()).toBeUndefined();
    await client.call('desktop_windows');
    const crashed = driverPid();
    process.kill(Number(crashed), 'SIGKILL');
    await expect.poll(async () => (await client.call('desktop_windows')).facts.displays).toBe('1');
    expect(driverPid()).not.toBe(crashed);
  });

  test('a black picture and a locked screen are errors that name the remedy', async () => {
    const screenshot = () => client.call('desktop_observe', { view: 'screenshot' });
    expect((await screenshot()).facts.error).toBe('blank_screen');
    desktop.setLocked(true);
    const locked = await screenshot();
    desktop.setLocked(false);
    expect(locked).toMatchObject({ facts: { error: 'screen_locked' }, images: [] });
    expect(locked.body).toContain('unlock');
  });

  test('one frozen app leaves the others usable', async () => {
    const frozen = desktop.run('zenity', '--info', '--title=Frozen');
    const { id } = await useWindow(client, 'Frozen');
    void desktop.run('zenity', '--entry', '--title=Lively');
    const lively = await useWindow(client, 'Lively');
    frozen.kill('SIGSTOP');
    try {
      expect(await listWindows(client)).toContainEqual(
        expect.objectContaining({ window_id: id, tree: 'no' }),
      );
      const typed = await lively.act([{ action: 'type', text: 'still here' }]);
      expect(typed.text).toContain('verified=yes');
    } finally {
      frozen.kill('SIGCONT');
    }
    expect((await useWindow(client, 'Frozen')).id).toBe(id);
  });

  test('on Wayland the tree works, and pictures and keys name the remedy', async () => {
    const wayland = await startGateway({ env: { ...desktop.env, WAYLAND_DISPLAY: 'none' } });
    void desktop.run('zenity', '--entry', '--title=Elsewhere');
    const entry = await useWindow(await wayland.connect(), 'Elsewhere');
    const typed = await entry.act([
      { action: 'type', ref: await entry.ref('text_field'), text: 'é' },
    ]);
    expect(typed.facts.verified).toBe('yes');
    for (const reply of [
      await entry.observe({ view: 'screenshot' }),
      await entry.act([{ action: 'keys', text: 'a' }]),
    ]) {
      expect(reply.facts.error).toBe('permission_missing');
      expect(reply.body).toContain('X11 session');
    }
  });

  test('with no display, the error names the remedy', async () => {
    const headless = await (await startGateway({ ownProcess: true })).connect();
    const reply = await headless.call('desktop_windows');
    expect(reply.facts.error).toBe('no_display');
    expect(reply.body).toContain('sign in to a desktop');
  });

  test('only documents in a workspace are opened, and only installed apps launched', async () => {
    const control = (input: object) => client.call('desktop_control', input);
    gateway.write({ 'run.sh': 'true', 'a b.txt': 'hello' });
    expect((await control({ op: 'open', path: 'run.sh' })).facts.error).toBe('not_a_document');
    expect((await control({ op: 'open', path: 'absent.txt' })).facts.error).toBe('not_found');
    expect((await control({ op: 'reveal', path: gateway.user })).facts.error).toBe(
      'outside_workspace',
    );
    expect((await control({ op: 'launch', app: 'true' })).facts.error).toBe('not_found');
    expect((await control({ op: 'launch', app: 'mouspad' })).body).toContain(
      'Did you mean Mousepad?',
    );

    writeProgram(desktop.programs, 'gio', 'zenity --info --title="$1 $(basename "$2")" &');
    expect((await control({ op: 'open', path: 'a b.txt' })).body).toContain('title="open a b.txt"');
    expect((await control({ op: 'reveal', path: 'run.sh' })).body).toContain('title="open work"');
  });

  test('a notification names its sender, and a failed one is an error', async () => {
    const notify = () => client.call('desktop_control', { op: 'notify', text: 'Done' });
    const shown = join(desktop.folder, 'shown');
    writeProgram(desktop.programs, 'notify-send', `echo "$@" > ${shown}`);
    expect((await notify()).facts.sent).toBe('yes');
    expect(readFileSync(shown, 'utf8')).toContain('Message from Test client Done');
    writeProgram(desktop.programs, 'notify-send', 'exit 1');
    expect((await notify()).facts.error).toBe('not_shown');
  });

  test('the driver ends with a killed gateway', async () => {
    const command = `/proc/${driverPid()}/cmdline`;
    const isRunning = () => existsSync(command) && readFileSync(command).length > 0;
    expect(isRunning()).toBe(true);
    await gateway.kill();
    await expect.poll(isRunning).toBe(false);
  });
});

test('a hung driver is ended, and only an action is then of unknown outcome', async () => {
  const { driver } = new DriverProcess(1);
  const read = await driver.readTree('win_0').catch((error: unknown) => error);
  const press = await driver
    .useElement(0, { do: 'action', name: 'press' })
    .catch((error: unknown) => error);
  expect([read, press]).toMatchObject([
    { code: 'desktop_interrupted' },
    { code: 'desktop_interrupted' },
  ]);
  expect([read, press].map((error) => error instanceof UnknownOutcome)).toEqual([false, true]);
});
