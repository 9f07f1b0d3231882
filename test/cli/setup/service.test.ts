import { expect, test } from 'vitest';
import { createServiceSite } from '../../supervisor/service/stand-ins.js';

// The stand-in service managers are scripts, which Windows does not run.
test.skipIf(process.platform === 'win32')(
  '--service starts Gatehouse through the service, once',
  async () => {
    const site = await createServiceSite();
    const args = ['setup', '--tunnel', 'none', '--service'];
    expect(await site.cli(args)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('A test client signed in'),
    });
    const pid = site.runnerPid();
    expect([site.isRegistered(), site.isRunnerAlive()]).toEqual([true, true]);
    expect(await site.cli(['doctor'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/ok +service +Autostart is on/),
    });
    expect((await site.cli(args)).stdout).toContain('Nothing was changed');
    expect(site.runnerPid()).toBe(pid);
  },
);
