import type { Settings } from '../config/settings.js';
import type { Journal } from '../journal/journal.js';
import type { Redactor } from '../journal/redactor.js';
import { Failure } from '../lib/failure.js';
import { PolicyEditor } from '../policy/policy-editor.js';
import { PolicyFile } from '../policy/policy-file.js';
import { realPath } from '../policy/real-path.js';
import type { FolderRequest } from './action.js';

/** Writes an approved folder into the policy. Inside a workspace it keeps that one's mode. */
export function addWorkspace(
  { path, access }: FolderRequest,
  { settings, journal, redactor }: { settings: Settings; journal: Journal; redactor: Redactor },
): void {
  if (realPath(path) !== path) {
    throw new Failure(
      'changed',
      `${path} has become a link since the client asked. Deny this request.`,
    );
  }
  const policy = new PolicyFile(settings);
  const { guard } = policy.current();
  const around = guard.permits(path, 'read')
    ? guard.resolve({ path, access: 'read' }).workspace
    : undefined;
  const kept = around && {
    ...(around.mode && { mode: around.mode }),
    ...(around.confine && { confine: true }),
  };
  const workspace =
    around?.root === path ? { path: around.path, access } : { path, access, ...kept };
  new PolicyEditor({ settings, policy, journal, redactor }).patch({ workspaces: [workspace] });
}
