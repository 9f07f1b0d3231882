import { expect, test } from 'vitest';
import type { Call } from '../../src/calls/tool.js';
import { SECOND } from '../../src/platform/durations.js';
import { Turns } from '../../src/tools/desktop/turns.js';
import { skipAhead } from './clock.js';

// Not through a gateway: the clock moves only in this process, whose display is the owner's own.
test('a connection keeps its turn for 15 seconds after a call', async () => {
  const turns = new Turns();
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
