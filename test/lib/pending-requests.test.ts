import { expect, test, vi } from 'vitest';
import { PendingRequests } from '../../src/lib/pending-requests.js';

test('matches responses that come in any order, and drops strays', async () => {
  const pending = new PendingRequests<string>();
  const ids: number[] = [];
  const responses = [1, 2].map(() => pending.send((id) => ids.push(id)));
  pending.receive(99, 'stray');
  pending.receive(ids[1], 'second');
  pending.receive(ids[0], 'first');
  expect(await Promise.all(responses)).toEqual(['first', 'second']);
});

test('gives up at the timeout and on closing, after which nothing is written', async () => {
  const pending = new PendingRequests<string>();
  const write = vi.fn();
  expect(await pending.send(write, 1)).toBeUndefined();
  const cutOff = pending.send(write);
  pending.close();
  expect(await Promise.all([cutOff, pending.send(write)])).toEqual([undefined, undefined]);
  expect(write).toHaveBeenCalledTimes(2);
});
