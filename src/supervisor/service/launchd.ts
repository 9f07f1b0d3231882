import { rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { MINUTE } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { poll } from '../../lib/poll.js';
import { writePrivateFile } from '../../os/private-files.js';
import { escapeXml, type Manager, managerProgram, type Service } from './manager.js';

const launchctl = managerProgram(
  'launchctl',
  [],
  'Run this without sudo while you are signed in at the Mac, and allow it under Login Items in System Settings.',
);

export function launchAgent(service: Service): Manager {
  const label = `local.${service.name}`;
  const domain = `gui/${userInfo().uid}`;
  const target = `${domain}/${label}`;
  const file = join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`);
  const isLoaded = (): Promise<boolean> => launchctl.succeeds('print', target);

  /** `bootout` returns before the agent has gone, and `bootstrap` fails until it has. */
  async function unload(): Promise<void> {
    await launchctl.succeeds('bootout', target);
    const deadline = performance.now() + MINUTE;
    if (await poll(async () => !(await isLoaded()), { deadline, intervalMs: 200 })) return;
    throw new Failure('service_manager', `launchd keeps ${label}. Sign out and in again.`);
  }

  return {
    title: `LaunchAgent ${label}`,
    file,
    isEnabled: isLoaded,
    async register() {
      writePrivateFile(file, describeAgent(label, service));
      await launchctl.run('enable', target);
      if (!(await isLoaded())) await launchctl.run('bootstrap', domain, file);
    },
    async start() {
      await unload();
      await launchctl.run('bootstrap', domain, file);
    },
    async unregister() {
      await unload();
      rmSync(file, { force: true });
    },
  };
}

function describeAgent(label: string, { command }: Service): string {
  // Any other ProcessType throttles the processor and disk for every command that a client runs.
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${label}</string>
  <key>ProgramArguments</key>
  <array>
${command.map((word) => `    <string>${escapeXml(word)}</string>`).join('\n')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}
