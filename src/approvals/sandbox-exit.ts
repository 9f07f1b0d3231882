import { isAutostartFile } from '../policy/autostart-files.js';
import type { Command } from '../policy/commands/command.js';
import { namesProgram } from '../policy/commands/git.js';
import type { Permissions, SandboxObstacle } from '../sandbox/permissions.js';
import { isInside } from '../workspace/disk.js';
import type { Action, Permission, SandboxRequest, Writable } from './action.js';

/** One reason to ask the owner. */
export interface Concern {
  /** What a remembered approval names it by. By default, its text. */
  id?: string;
  text: string;
  /** Set if remembering this one path or host settles it. */
  permission?: Permission;
  /** True if an `allow` rule for the command settles it. */
  yieldsToRule?: boolean;
}

export interface SandboxPlan {
  sandbox?: Permissions | 'outside';
  concerns: Concern[];
  advice?: string;
}

export interface SandboxState {
  obstacle?: SandboxObstacle;
  remembered: Permission[];
  /** Where confined commands can write, besides the workspaces. */
  scratchRoot: string;
}

const OUTSIDE = 'It runs outside the sandbox, where it can reach whatever you can.';

/** Where a command in a confined workspace would run, and what the owner must allow for that. */
export async function planSandbox(
  action: Action,
  request: SandboxRequest,
  commands: Command[],
  { obstacle, remembered, scratchRoot }: SandboxState,
): Promise<SandboxPlan> {
  if (obstacle) {
    const text = 'This computer has no working sandbox, so it can reach whatever you can.';
    return {
      sandbox: 'outside',
      concerns: [{ id: 'no sandbox', text, yieldsToRule: true }, ...gitConcerns(commands)],
      advice: `Every command asks, because ${obstacle.reason}. For the owner: ${obstacle.fix}`,
    };
  }

  const { needsOwner } = await import('./risks/commands.js');
  const privileged = commands.filter(needsOwner);
  const isLocalPush = await hasLocalPush(action, privileged, scratchRoot);
  // Asking at once spares the owner a second question, after the command has failed inside.
  const leavesUnbidden =
    privileged.length > 0 && !isLocalPush && !request.permissions && !request.target;
  if (!request.outside && !leavesUnbidden) return widen(action, request.permissions, remembered);

  const concerns: Concern[] = [
    {
      id: 'outside',
      text: [request.outside, OUTSIDE].filter(Boolean).join(' '),
      yieldsToRule: commands.length > 0 && privileged.length === commands.length,
    },
    ...gitConcerns(commands),
  ];
  if (isLocalPush)
    concerns.push({ text: 'It may run the hooks of a repository that a command can write to.' });
  return { sandbox: 'outside', concerns };
}

function gitConcerns(commands: Command[]): Concern[] {
  const startsProgram = commands.some(
    ({ program, args }) => program === 'git' && namesProgram(args),
  );
  return startsProgram ? [{ text: 'Its options can make git start another program.' }] : [];
}

async function hasLocalPush(
  action: Action,
  commands: Command[],
  scratchRoot: string,
): Promise<boolean> {
  if (commands.length === 0) return false;
  const { pushesInto } = await import('./risks/local-remotes.js');
  const writable = action.policy.guard.workspaces.filter(({ access }) => access === 'write');
  const folders = [scratchRoot, ...writable.map(({ root }) => root)];
  for (const command of commands) {
    if (await pushesInto(folders, command, action.signal)) return true;
  }
  return false;
}

/** What the owner has remembered applies to every command, asked for or not. */
function widen(
  action: Action,
  wanted: Permissions | undefined,
  remembered: Permission[],
): SandboxPlan {
  const asked = [
    ...(wanted?.read ?? []).map((value): Permission => ({ kind: 'read', value })),
    ...(wanted?.write ?? []).map((value): Permission => ({ kind: 'write', value })),
    ...(wanted?.hosts ?? []).map((value): Permission => ({ kind: 'host', value })),
  ];
  const all = [...remembered, ...asked];
  const valuesOf = (kind: Permission['kind']): string[] => [
    ...new Set(all.filter((one) => one.kind === kind).map(({ value }) => value)),
  ];
  return {
    sandbox: { read: valuesOf('read'), write: valuesOf('write'), hosts: valuesOf('host') },
    concerns: asked
      .filter((permission) => !isHeld(permission, remembered, action))
      .map((permission) => ({ text: describeWidening(permission, action), permission })),
  };
}

function isHeld(
  { kind, value }: Permission,
  remembered: Permission[],
  { policy, paths }: Action,
): boolean {
  if (
    remembered.some((held) => held.value === value && (held.kind === kind || held.kind === 'write'))
  )
    return true;
  if (kind === 'host') return policy.rules.confinement.hosts.includes(value);
  // A secret opens only by its own name, never as part of a folder.
  if (policy.guard.isHidden(value)) return false;
  if (
    kind === 'read' &&
    remembered.some((held) => /^(read|write)$/.test(held.kind) && isInside(held.value, value))
  )
    return true;
  const root = paths[0]?.workspace.root;
  return (
    root !== undefined &&
    isInside(root, value) &&
    policy.guard.permits(value, kind === 'read' ? 'read' : 'write')
  );
}

function describeWidening({ kind, value }: Permission, { policy }: Action): string {
  if (kind === 'host') return `It connects to ${value}.`;
  const subject = `It ${kind === 'read' ? 'reads' : 'can change'} ${value}`;
  if (policy.guard.isHidden(value)) return `${subject}, which is secret.`;
  return kind === 'write' && isAutostartFile(value)
    ? `${subject}, which runs at sign-in.`
    : `${subject}.`;
}

/** What the sandbox keeps a command from changing is not at risk, and so is not worth a question. */
export function writableBy({ paths }: Action, { sandbox }: SandboxPlan): Writable {
  const workspace = paths[0]?.workspace;
  if (!workspace?.confine || sandbox === undefined || sandbox === 'outside') return () => true;
  const folders = [workspace.root, ...sandbox.write];
  return (path) => folders.some((folder) => isInside(folder, path) || isInside(path, folder));
}
