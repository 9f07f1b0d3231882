import { ChildProcess } from 'node:child_process';
import type { Element } from '@crowecawcaw/xa11y';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Call } from '../../../src/calls/tool.js';
import { MINUTE, SECOND } from '../../../src/lib/durations.js';
import { DriverProcess } from '../../../src/desktop/driver-process.js';
import { Elements } from '../../../src/desktop/host/elements.js';
import { InputLock } from '../../../src/desktop/input-lock.js';
import { startDesktop, useWindow } from '../../support/desktop.js';
import { startGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';
import { skipAhead } from '../../support/clock.js';

test.skipIf(lacks('desktop'))('a screenshot labels 100 controls, and counts the rest', async () => {
  const desktop = await startDesktop('600x4400');
  const client = await (await startGateway({ env: desktop.env })).connect();
  // With its two buttons, the form has 101 controls.
  const fields = Array.from({ length: 99 }, (_, index) => `--add-entry=${index}`);
  void desktop.run('zenity', '--title=Crowded', '--forms', ...fields);
  const form = await useWindow(client, 'Crowded');
  const { facts, body } = await form.observe({ view: 'screenshot', labels: true });
  expect(body.match(/^\d+ /gm)).toHaveLength(100);
  expect(facts.unlabelled).toBe('1');
});

// Not through a gateway: the clock moves only in this process, whose display is the owner's own.
test('a connection keeps its turn for 15 seconds after a call', async () => {
  const turns = new InputLock();
  const drive = (id: string) => {
    const call = { caller: { grant: { id } }, signal: new AbortController().signal } as Call;
    return turns.take(call, async () => id);
  };
  skipAhead(0);
  await drive('first');
  skipAhead(15 * SECOND - 1);
  await expect(drive('second')).rejects.toThrow('Try again in 15 seconds');
  skipAhead(1);
  expect(await drive('second')).toBe('second');
});

test('a tree that is unfinished at its time limit is given as far as it goes', async () => {
  const frozen = { role: 'list', visible: true, raw: {}, children: () => new Promise(() => {}) };
  const window = { children: async () => [frozen] } as unknown as Element;
  const tree = new Elements().read(window, [], 20);
  expect(await tree).toMatchObject({ complete: false, nodes: [{ role: 'list' }] });
});

test('the driver ends after 5 idle minutes', async () => {
  const kill = vi.spyOn(ChildProcess.prototype, 'kill');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    kill.mockRestore();
  });
  const answer = new DriverProcess(MINUTE).driver.useElement(0, { do: 'action', name: 'press' });
  await expect(answer).rejects.toMatchObject({ code: 'stale_ref' });
  vi.advanceTimersByTime(5 * MINUTE - 1);
  expect(kill).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(kill).toHaveBeenCalledOnce();
});
