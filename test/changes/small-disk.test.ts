import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startInProcess } from '../support/in-process.js';
import { runToEnd } from '../support/jobs.js';
import { canMountIn } from '../support/small-disk.js';

describe.runIf(canMountIn(import.meta.filename))('on a nearly full disk', () => {
  test('a snapshot does not fill it, and rm frees space and names what was not saved', async () => {
    const small = await startInProcess({ diskMegabytes: 32, policy: { mode: 'unrestricted' } });
    const user = await small.connect();
    small.write({ 'big.log': randomBytes(15 * 1024 ** 2), kept: 'kept' });
    const { facts, body } = await runToEnd(user, { cmd: 'rm big.log kept' });
    expect(facts.exit_code).toBe('0');
    expect(body).toContain('big.log (disk nearly full)');
    await user.call('undo', { change_id: facts.change_id });
    expect(readdirSync(small.workspace)).toEqual(['kept']);
  });
});
