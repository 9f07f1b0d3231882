import { accessRoutes } from '../../admin/api/access.js';
import { dashboardRoutes } from '../../admin/api/dashboard.js';
import { journalRoutes } from '../../admin/api/journal.js';
import { settingsRoutes } from '../../admin/api/settings.js';
import { PolicyEditor } from '../../admin/settings/policy-editor.js';
import type { Core } from '../core.js';

export function addDashboard(core: Core): void {
  const editor = new PolicyEditor(core);
  core.apiRoutes.push(
    accessRoutes(core.oauth),
    journalRoutes(core),
    settingsRoutes(core, editor),
    dashboardRoutes({ ...core, editor }),
  );
}
