import { approvalRoutes } from '../../admin/api/approvals.js';
import type { Finding } from '../../health/registry.js';
import { MINUTE } from '../../platform/durations.js';
import { enableNotifications } from '../../platform/notify.js';
import type { Core } from '../core.js';

const PAUSED: Finding = {
  state: 'warning',
  summary: 'Gatehouse is paused, and refuses every call.',
  fix: 'Run "gatehouse resume".',
};

export function addApprovals({ settings, gate, lifecycle, health, apiRoutes }: Core): void {
  enableNotifications(settings.NOTIFICATIONS);
  apiRoutes.push(approvalRoutes(gate));
  lifecycle.onStart(() => gate.approvals.expireThoseOfAgents());
  lifecycle.every(MINUTE, () => gate.approvals.prune());
  health.add({ name: 'pause', run: () => (gate.pause.since() === undefined ? undefined : PAUSED) });
}
