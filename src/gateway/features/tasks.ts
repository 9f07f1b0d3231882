import { taskRoutes } from '../../admin/api/tasks.js';
import { HOUR } from '../../platform/durations.js';
import { TaskEngine } from '../../tools/tasks/engine.js';
import { TaskStore } from '../../tools/tasks/store.js';
import { TaskCalls } from '../../tools/tasks/task-calls.js';
import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export function addTasks(core: Core, jobs: JobsFeature): void {
  const { database, lifecycle } = core;
  const store = new TaskStore(database);
  const calls = new TaskCalls({ ...core, store, jobs });
  const engine = new TaskEngine({ ...core, store, jobs, calls });
  const parts = { ...core, store, engine };

  core.toolbox.addOnFirstUse(['mcp:tasks'], async () => {
    const { Skills } = await import('../../tools/tasks/skills/store.js');
    const { skillTool } = await import('../../tools/tasks/skills/tool.js');
    const { taskPlan, taskRun, taskStatus } = await import('../../tools/tasks/tools.js');
    const skill = skillTool({ ...parts, skills: new Skills(database) });
    core.toolbox.add(taskPlan(parts), taskRun(parts), taskStatus(parts), skill);
  });
  core.apiRoutes.push(taskRoutes(parts));
  core.releases.onRevoked((grantId) => {
    for (const task of store.openOf(grantId)) engine.cancel(task, 'Its connection was revoked.');
  });
  lifecycle.onStart(() => engine.resume());
  lifecycle.onStop(() => engine.stop());
  lifecycle.every(HOUR, () => store.prune());
}
