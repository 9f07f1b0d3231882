import { printable } from '../lib/text.js';
import { isAutostartFile } from '../policy/autostart-files.js';
import type { Command } from '../policy/commands/command.js';
import { namesProgram } from '../policy/commands/git.js';
import type { Permissions, SandboxObstacle } from '../sandbox/permissions.js';
import { isInside } from '../workspace/disk.js';
import type { Action, Permission, SandboxRequest } from './action.js';

/** One reason to ask the owner. */
export interface Concern {
  /** What a remembered approval names it by. By default, its text. */
  id?: string;
  text: string;
  /** Set if remembering this one path or host settles it. */
  permission?: Permission;
  /** True if an `allow` rule for the command settles it. */
  yieldsToRule?: boolean;
  /** True if any remembered prefix settles it, since further words could say the same. */
  yieldsToPrefix?: boolean;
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
  const { isLocalPush, remotes } = await readPushes(action, privileged, scratchRoot);
  // Asking at once spares the owner a second question, after the command has failed inside.
  const leavesUnbidden =
    privileged.length > 0 && !isLocalPush && !request.permissions && !request.target;
  if (!request.outside && !leavesUnbidden) return widen(action, request.permissions, remembered);

  const yieldsToRule = commands.length > 0 && privileged.length === commands.length;
  const concerns: Concern[] = [
    {
      id: 'outside',
      text: [request.outside, OUTSIDE].filter(Boolean).join(' '),
      yieldsToRule,
    },
    ...gitConcerns(commands),
  ];
  if (isLocalPush)
    concerns.push({ text: 'It may run the hooks of a repository that a command can write to.' });
  // A confined command can change a remote's address, and the words of a push do not show it.
  if (remotes.length > 0) {
    const text = `The repository's remotes are ${printable(remotes.join(', '))}.`;
    concerns.push({ text, yieldsToRule, yieldsToPrefix: true });
  }
  return { sandbox: 'outside', concerns };
}

function gitConcerns(commands: Command[]): Concern[] {
  const startsProgram = commands.some(
    ({ program, args }) => program === 'git' && namesProgram(args),
  );
  return startsProgram ? [{ text: 'Its options can make git start another program.' }] : [];
}

async function readPushes(
  action: Action,
  commands: Command[],
  scratchRoot: string,
): Promise<{ isLocalPush: boolean; remotes: string[] }> {
  if (commands.length === 0) return { isLocalPush: false, remotes: [] };
  const { readPush } = await import('./risks/local-remotes.js');
  const writable = action.policy.guard.workspaces.filter(({ access }) => access === 'write');
  const folders = [scratchRoot, ...writable.map(({ root }) => root)];
  const remotes = new Set<string>();
  let isLocalPush = false;
  for (const command of commands) {
    const push = await readPush(folders, command, action.signal);
    isLocalPush ||= push?.isLocal ?? false;
    for (const remote of push?.remotes ?? []) remotes.add(remote);
  }
  return { isLocalPush, remotes: [...remotes] };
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
  // To name a path for writing lifts its protection, such as that of a hook or a startup file.
  if (kind === 'write') return value === root;
  return root !== undefined && isInside(root, value) && policy.guard.permits(value, 'read');
}

function describeWidening({ kind, value }: Permission, { policy }: Action): string {
  if (kind === 'host') return `It connects to ${value}.`;
  const subject = `It ${kind === 'read' ? 'reads' : 'can change'} ${value}`;
  if (policy.guard.isHidden(value)) return `${subject}, which is secret.`;
  return kind === 'write' && isAutostartFile(value)
    ? `${subject}, which runs at login.`
    : `${subject}.`;
}
