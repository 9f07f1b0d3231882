import { Refusal } from '../lib/failure.js';
import type { Command, Dialect } from '../policy/commands/command.js';
import {
  allowsCommand,
  describeRule,
  findAllowances,
  findRestriction,
  type Subject,
} from '../policy/rules.js';
import { type Mode, MODES } from '../policy/schema.js';
import { isAutostartFile } from '../policy/autostart-files.js';
import type { Action } from './action.js';

const DISCARDED_OUTPUT = /^(\/dev\/(null|stdout|stderr)|\$null|nul)$/i;

interface Verdict {
  /** Why the owner must approve first. */
  question?: string;
  /** True if the owner wants no question about this call, even at a risky step. */
  isTrusted?: boolean;
}

/** Applies the mode and the owner's rules: deny, then ask, then allow. Throws if they refuse. */
export async function verdictOn(action: Action, dialect: Dialect): Promise<Verdict> {
  const mode = modeOf(action);
  if (mode === 'read-only' && !action.isHarmless) {
    throw new Refusal(
      'read_only_mode',
      'Gatehouse is in read-only mode here. Only the owner can change that.',
    );
  }

  const { deny, ask, allow } = action.policy.rules.rules;
  const commands = await commandsOf(action, dialect);
  if (!commands) {
    throw new Refusal(
      'too_deeply_nested',
      'The command is nested too deeply to tell what it runs. Write it more simply.',
    );
  }
  const subject: Subject = { tool: action.tool, paths: action.paths, commands };
  const denial = findRestriction(deny, subject);
  if (denial) {
    throw new Refusal(
      'denied_by_rule',
      `The owner's policy denies ${describeRule(denial)}. Do not work around it; only the owner can change it.`,
    );
  }
  const asking = findRestriction(ask, subject);
  if (asking) return { question: `The policy asks before ${describeRule(asking)}.` };

  const allowances = findAllowances(allow, subject);
  const isAllowed = mode === 'unrestricted' || allowances.some((rule) => !rule.command);
  if (isAllowed || action.isHarmless) return { isTrusted: true };
  // A rule allows a command, not the files that a redirection makes it write.
  const unlisted = commands.flatMap((command): Command[] => {
    if (!allowances.some((rule) => allowsCommand(rule, command))) return [command];
    return writesFiles(command) ? [{ ...command, program: '', args: [] }] : [];
  });
  const risk = (await action.risk()) ?? (await riskOf(action, unlisted));
  const isListed =
    unlisted.length < commands.length &&
    unlisted.every((command) => command.isWrapper && !writesFiles(command));
  const asksAnyway = mode === 'ask' && !isListed;
  return { question: risk ?? (asksAnyway ? 'In "ask" mode, every change asks.' : undefined) };
}

/** The strictest mode among the workspaces that the call changes, or else that it names. */
function modeOf(action: Action): Mode {
  const { mode } = action.policy.rules;
  const paths = action.paths;
  const written = paths.filter(({ access }) => access === 'write');
  const modes = (written.length > 0 ? written : paths).map(
    ({ workspace }) => workspace.mode ?? mode,
  );
  return MODES.find((candidate) => modes.includes(candidate)) ?? mode;
}

async function commandsOf(action: Action, dialect: Dialect): Promise<Command[] | undefined> {
  const given = action.command?.();
  if (given === undefined) return [];
  const { recogniseCommands } = await import('../policy/commands/recognise.js');
  const folder = action.paths[0]?.absolute ?? action.policy.guard.workspaces[0]?.root;
  return recogniseCommands(given, dialect, folder);
}

async function riskOf(action: Action, commands: Command[]): Promise<string | undefined> {
  // The path of a tool that runs commands is only the folder that they start in.
  if (!action.command) {
    const file = action.paths.find(
      ({ access, absolute }) => access === 'write' && isAutostartFile(absolute),
    );
    return file && `It changes ${file.shown}, which runs at sign-in.`;
  }
  const { riskOfCommand } = await import('./risks/commands.js');
  // Every reason is given, or a mild first one would hide a grave second.
  const risks = new Set<string | undefined>();
  for (const command of commands) {
    action.signal.throwIfAborted();
    risks.add(await riskOfCommand(command, action.policy.guard));
  }
  return [...risks].filter(Boolean).join(' ') || undefined;
}

function writesFiles({ writes }: Command): boolean {
  return writes.some((target) => !DISCARDED_OUTPUT.test(target));
}
