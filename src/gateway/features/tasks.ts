import { taskRoutes } from '../../admin/api/tasks.js';
import { HOUR } from '../../platform/durations.js';
import { TaskEngine } from '../../tools/tasks/engine.js';
import { Skills } from '../../tools/tasks/skills/store.js';
import { skillTool } from '../../tools/tasks/skills/tool.js';
import { TaskStore } from '../../tools/tasks/store.js';
import { TaskCalls } from '../../tools/tasks/task-calls.js';
import { taskPlan, taskRun, taskStatus } from '../../tools/tasks/tools.js';
import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export function addTasks(core: Core, jobs: JobsFeature): void {
  const { database, lifecycle } = core;
  const store = new TaskStore(database);
  const calls = new TaskCalls({ ...core, store, jobs });
  const engine = new TaskEngine({ ...core, store, jobs, calls });
  const parts = { ...core, store, engine, skills: new Skills(database) };

  core.toolbox.add(taskPlan(parts), taskRun(parts), taskStatus(parts), skillTool(parts));
  core.apiRoutes.push(taskRoutes(parts));
  core.releases.onRevoked((grantId) => {
    for (const task of store.openOf(grantId)) engine.cancel(task, 'Its connection was revoked.');
  });
  lifecycle.onStart(() => engine.resume());
  lifecycle.onStop(() => engine.stop());
  lifecycle.every(HOUR, () => store.prune());
}
