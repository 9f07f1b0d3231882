import { enableNotifications } from '../../platform/notify.js';
import type { Core } from '../core.js';

export function addApprovals(core: Core): void {
  enableNotifications(core.settings.NOTIFICATIONS);
}
