import { accessRoutes } from '../../admin/api/access.js';
import { dashboardRoutes } from '../../admin/api/dashboard.js';
import { journalRoutes } from '../../admin/api/journal.js';
import { settingsRoutes } from '../../admin/api/settings.js';
import { PolicyEditor } from '../../admin/settings/policy-editor.js';
import type { Finding } from '../../health/registry.js';
import type { Core } from '../core.js';

export function addDashboard(core: Core): void {
  const editor = new PolicyEditor(core);
  core.health.add({ name: 'policy', run: () => checkPolicy(editor) });
  core.apiRoutes.push(
    accessRoutes(core.oauth),
    journalRoutes(core),
    settingsRoutes(core, editor),
    dashboardRoutes({ ...core, editor }),
  );
}

function checkPolicy(editor: PolicyEditor): Finding {
  const { problem, mode } = editor.view();
  if (problem === undefined) return { state: 'ok', summary: `The mode is ${mode}.` };
  return {
    state: 'fault',
    summary: problem,
    fix: 'Correct the file, or reset it under Settings on the dashboard.',
  };
}
