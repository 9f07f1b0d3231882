import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { writePrivateFile } from '../../os/private-files.js';
import { type Manager, managerProgram, type Service } from './manager.js';

const DESKTOP = 'graphical-session.target';

const systemctl = managerProgram(
  'systemctl',
  ['--user'],
  'This needs systemd and a sign-in of your own, not sudo or su. Without systemd, have your system run "gatehouse start".',
);

export function systemdUnit(service: Service): Manager {
  const unit = `${service.name}.service`;
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  const file = join(config, 'systemd', 'user', unit);
  const isEnabled = (): Promise<boolean> => systemctl.succeeds('is-enabled', unit);
  return {
    title: `systemd user unit ${unit}`,
    file,
    isEnabled,
    async register() {
      // A service that starts before the desktop never learns which display to use.
      const hasDesktop = await systemctl.succeeds('is-active', DESKTOP);
      writePrivateFile(file, describeUnit(service, hasDesktop));
      await systemctl.run('daemon-reload');
      await systemctl.run('reenable', unit);
    },
    start: () => systemctl.run('restart', unit),
    async unregister() {
      await systemctl.run('disable', '--now', unit);
      rmSync(file, { force: true });
      await systemctl.run('daemon-reload');
    },
  };
}

function describeUnit({ command }: Service, hasDesktop: boolean): string {
  // The ":" keeps "$" in a path as it is. systemd allows no quote in a program's name, so env runs it.
  return `[Unit]
Description=Gatehouse
${hasDesktop ? `After=${DESKTOP}\nPartOf=${DESKTOP}\n` : ''}StartLimitIntervalSec=0

[Service]
ExecStart=:/usr/bin/env ${command.map(quote).join(' ')}
Restart=on-failure
RestartSec=30
StandardInput=null
# Jobs, and apps that were opened for the owner, outlive the service.
KillMode=process

[Install]
WantedBy=${hasDesktop ? DESKTOP : 'default.target'}
`;
}

function quote(word: string): string {
  return `"${word.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}
