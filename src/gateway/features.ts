import { statusRoutes } from '../admin/api/status.js';
import type { Core } from './core.js';
import { addAgents } from './features/agents.js';
import { addApprovals } from './features/approvals.js';
import { addBrowser } from './features/browser.js';
import { addChanges } from './features/changes.js';
import { addDashboard } from './features/dashboard.js';
import { addDesktop } from './features/desktop.js';
import { addGit } from './features/git.js';
import { addHandoffs } from './features/handoffs.js';
import { addHealth } from './features/health.js';
import { addJobs } from './features/jobs.js';
import { addReading } from './features/reading.js';
import { addServers } from './features/servers.js';
import { addSignIn } from './features/sign-in.js';
import { addSupervision } from './features/supervision.js';
import { addSystem } from './features/system.js';
import { addTasks } from './features/tasks.js';

/** Joins the tool families, passing each what it needs of another. Tools are listed in this order. */
export function addFeatures(core: Core): void {
  core.apiRoutes.push(statusRoutes(core));
  addHealth(core);
  addSignIn(core);
  addApprovals(core);
  addDashboard(core);

  addReading(core);
  const changes = addChanges(core);
  const jobs = addJobs(core);
  addGit(core, changes, jobs);
  addAgents(core, jobs);
  const desktop = addDesktop(core);
  addSystem(core, jobs, desktop);
  addBrowser(core, changes);
  addTasks(core, jobs);
  addHandoffs(core);
  addServers(core);

  addSupervision(core, jobs);
}
