import type { Settings } from '../config/settings.js';
import type { Grants } from '../grants/grants.js';
import type { Journal } from '../journal/journal.js';
import type { Log } from '../journal/log.js';
import type { Redactor } from '../journal/redactor.js';
import type { Database } from '../store/database.js';
import { Refusal } from '../platform/failure.js';
import { allPaths, type Call, type Tool } from './tool.js';

interface GateParts {
  settings: Settings;
  database: Database;
  redactor: Redactor;
  journal: Journal;
  grants: Grants;
  log: Log;
}

/** Decides whether a checked call may run. */
export class Gate {
  constructor(readonly parts: GateParts) {}

  async admit(tool: Tool, _input: unknown, call: Call): Promise<void> {
    if (tool.effect === 'read') return;
    const { mode } = call.policy.rules;
    const modes = allPaths(call).map(({ workspace }) => workspace.mode ?? mode);
    if ((modes.length > 0 ? modes : [mode]).includes('read-only')) {
      throw new Refusal(
        'read_only_mode',
        'Gatehouse is in read-only mode. Only the owner can change that.',
      );
    }
  }
}
