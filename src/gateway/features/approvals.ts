import { approvalRoutes } from '../../admin/api/approvals.js';
import { remoteApprovals } from '../../admin/remote-approvals.js';
import type { Finding } from '../../health/registry.js';
import { MINUTE } from '../../platform/durations.js';
import { enableNotifications } from '../../platform/notify.js';
import type { Core } from '../core.js';

const PAUSED: Finding = {
  state: 'warning',
  summary: 'Gatehouse is paused, and refuses every call.',
  fix: 'Run "gatehouse resume".',
};

export function addApprovals(core: Core): void {
  const { settings, gate, lifecycle, health, oauth } = core;
  enableNotifications(settings.NOTIFICATIONS);
  core.apiRoutes.push(approvalRoutes(gate));
  if (oauth.github)
    core.publicPages.push(remoteApprovals(gate.approvals, oauth.github, settings.issuer));
  lifecycle.onStart(() => gate.approvals.expireThoseOfAgents());
  lifecycle.every(MINUTE, () => gate.approvals.prune());
  health.add({ name: 'pause', run: () => (gate.pause.since() === undefined ? undefined : PAUSED) });
}
