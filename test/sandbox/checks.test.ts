import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import type { HealthResult } from '../../src/health/registry.js';
import { Availability } from '../../src/sandbox/availability.js';
import type { Rules } from '../../src/sandbox/plan.js';
import { seatbeltConfig } from '../../src/sandbox/seatbelt.js';
import { PolicyFile } from '../../src/policy/policy-file.js';
import { startGateway } from '../support/gateway.js';
import { runToEnd } from '../support/jobs.js';
import { lacks } from '../support/needs.js';

const gateway = await startGateway();
const { workspace, settings, user } = gateway;
const policy = new PolicyFile(settings);

// A bubblewrap that fails as it does where user namespaces are restricted.
const programs = join(user, 'bin');
mkdirSync(programs);
writeFileSync(
  join(programs, 'bwrap'),
  '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1',
);
chmodSync(join(programs, 'bwrap'), 0o755);
for (const name of ['.profile', '.zprofile'])
  writeFileSync(join(user, name), `PATH=${programs}:$PATH`);

async function findings() {
  const report = await callAdmin<HealthResult[]>(settings, 'health');
  const ours = report.filter(({ name }) => name.includes('confine'));
  return Object.fromEntries(ours.map(({ name, state, summary }) => [name, `${state}: ${summary}`]));
}

test.skipIf(lacks('bubblewrap'))(
  'where the sandbox fails, a command is refused with the reason',
  async () => {
    gateway.setPolicy({ workspaces: [{ path: workspace, confine: true }] });
    const { facts, body } = await runToEnd(await gateway.connect(['mcp:shell']), {
      cmd: 'touch ran',
    });
    expect([facts.error, existsSync(join(workspace, 'ran'))]).toEqual([
      'confinement_unavailable',
      false,
    ]);
    expect(body).toContain('uid map: Permission denied');
    expect(await findings()).toEqual({ confinement: expect.stringMatching(/^warning: .*uid map/) });
  },
);

test('Windows has no confinement', async () => {
  const { obstacle } = await new Availability(settings, 'win32').verdict(() => []);
  expect(obstacle?.reason).toContain('Linux or macOS');
});

test("the owner's wider choices are named, but only while a workspace is confined", async () => {
  gateway.setPolicy({ workspaces: [{ path: workspace, confine: false }] });
  expect(await findings()).toEqual({});

  gateway.setPolicy({
    workspaces: [
      { path: workspace, confine: false },
      { path: user, confine: true },
    ],
  });
  expect(await findings()).toMatchObject({
    'unconfined-workspaces': expect.stringContaining(workspace),
    'confined-home': expect.stringContaining(user),
  });
});

test.each([{ hosts: ['https://example.com'] }, { hosts: '*' }, { read: 'tools' }])(
  'the policy refuses %j',
  (confinement) => {
    expect(() => policy.build(JSON.stringify({ confinement }))).toThrow(/confinement.*must/);
  },
);

test('on macOS the rules become the lists of a Seatbelt profile', () => {
  const rules: Rules = new Map([
    ['/Users', 'hidden'],
    ['/Users/o/.nvm', 'read'],
    ['/Users/o/work', 'write'],
    ['/Users/o/work/.git/hooks', 'read'],
    ['/Users/o/work/[id]/.env', 'hidden'],
  ]);
  const { denyRead, allowRead, allowWrite, denyWrite } = seatbeltConfig(rules);
  expect(denyRead).toEqual(['/Users', '/Users/o/work/?id?/.env']);
  expect(allowRead).toContain('/Users/o/.nvm');
  expect(allowWrite).toEqual(['/Users/o/work']);
  expect(denyWrite.slice(0, 2)).toEqual(['/Users/o/work/?id?/.env', '/Users/o/work/.git/hooks']);
  expect(() => seatbeltConfig(new Map([['/Users/o/[a]', 'write']]))).toThrow('Rename it');
});
