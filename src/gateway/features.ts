import { statusRoutes } from '../admin/api/status.js';
import { gitCheck } from '../tools/git/health.js';
import type { Core } from './core.js';
import { addAgents } from './features/agents.js';
import { addApprovals } from './features/approvals.js';
import { addBrowserLink } from './features/browser-link.js';
import { addChanges } from './features/changes.js';
import { addDashboard } from './features/dashboard.js';
import { addHandoffs } from './features/handoffs.js';
import { addHealth } from './features/health.js';
import { addJobs } from './features/jobs.js';
import { addServers } from './features/servers.js';
import { addSignIn } from './features/sign-in.js';
import { addSupervision } from './features/supervision.js';
import { addTasks } from './features/tasks.js';

/** Joins the tool families, passing each what it needs of another. */
export function addFeatures(core: Core): void {
  const { toolbox } = core;
  core.apiRoutes.push(statusRoutes(core));
  addHealth(core);
  core.health.add(gitCheck);
  addSignIn(core);
  addApprovals(core);
  addDashboard(core);

  // These have work to recover or routes to serve, whether or not a client calls them.
  const changes = addChanges(core);
  const jobs = addJobs(core);
  const extension = addBrowserLink(core);
  addAgents(core, jobs);
  addTasks(core, jobs);
  addHandoffs(core);
  addServers(core);
  addSupervision(core, jobs);

  toolbox.addOnFirstUse(['mcp:read'], async () => {
    const { addReading } = await import('./features/reading.js');
    addReading(core);
  });
  toolbox.addOnFirstUse(['mcp:read', 'mcp:write', 'mcp:patch', 'mcp:delete'], async () => {
    const { addEditing } = await import('./features/editing.js');
    addEditing(core, changes);
  });
  toolbox.addOnFirstUse(['mcp:read', 'mcp:git'], async () => {
    const { addGit } = await import('./features/git.js');
    addGit(core, changes, jobs);
  });
  toolbox.addOnFirstUse(['mcp:read', 'mcp:process'], async () => {
    const { addSystem } = await import('./features/system.js');
    addSystem(core, jobs, {
      waitForWindow: async (wait, call) => (await loadDesktop()).waitForWindow(wait, call),
    });
  });
  toolbox.addOnFirstUse(['mcp:browser'], async () => {
    const { addBrowser } = await import('./features/browser.js');
    addBrowser(core, changes, extension);
  });
  const loadDesktop = toolbox.addOnFirstUse(['mcp:screen', 'mcp:desktop'], async () => {
    const { addDesktop } = await import('./features/desktop.js');
    return addDesktop(core);
  });
}
