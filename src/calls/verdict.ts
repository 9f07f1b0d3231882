import { Refusal } from '../platform/failure.js';
import type { Command, Dialect } from '../policy/commands/command.js';
import {
  allowsCommand,
  describeRule,
  findAllowances,
  findRestriction,
  type Subject,
} from '../policy/rules.js';
import { type Mode, MODES } from '../policy/schema.js';
import { isSignInFile } from '../policy/sign-in-files.js';
import { allPaths, type Call, isHarmless, type Tool } from './tool.js';

const DISCARDED_OUTPUT = /^(\/dev\/(null|stdout|stderr)|\$null|nul)$/i;

/** A call that has passed validation, the scope check and the path guard. */
export interface CheckedCall {
  tool: Tool;
  input: unknown;
  call: Call;
}

interface Verdict {
  /** Why the owner must approve first. */
  question?: string;
  /** True if the owner wants no question about this call, even at a risky step. */
  isTrusted?: boolean;
}

/** Applies the mode and the owner's rules: deny, then ask, then allow. Throws if they refuse. */
export async function judge(
  { tool, input, call }: CheckedCall,
  dialect: Dialect,
): Promise<Verdict> {
  const mode = modeOf(call);
  if (mode === 'read-only' && !isHarmless(tool, input)) {
    throw new Refusal(
      'read_only_mode',
      'Gatehouse is in read-only mode here. Only the owner can change that.',
    );
  }

  const { deny, ask, allow } = call.policy.rules.rules;
  const commands = await commandsOf(tool.command?.(input, call), call, dialect);
  if (!commands) {
    throw new Refusal(
      'too_deeply_nested',
      'The command is nested too deeply to tell what it runs. Write it more simply.',
    );
  }
  const subject: Subject = { tool: tool.name, paths: allPaths(call), commands };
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
  if (isAllowed || isHarmless(tool, input)) return { isTrusted: true };
  // A rule allows a command, not the files that a redirection makes it write.
  const unlisted = commands.flatMap((command): Command[] => {
    if (!allowances.some((rule) => allowsCommand(rule, command))) return [command];
    return writesFiles(command) ? [{ ...command, program: '', args: [] }] : [];
  });
  const risk = (await tool.risk?.(input, call)) ?? (await riskOf(tool, call, unlisted));
  const isListed =
    unlisted.length < commands.length &&
    unlisted.every((command) => command.isWrapper && !writesFiles(command));
  const asksAnyway = mode === 'ask' && !isListed;
  return { question: risk ?? (asksAnyway ? 'In "ask" mode, every change asks.' : undefined) };
}

/** The strictest mode among the workspaces that the call changes, or else that it names. */
function modeOf(call: Call): Mode {
  const { mode } = call.policy.rules;
  const paths = allPaths(call);
  const written = paths.filter(({ access }) => access === 'write');
  const modes = (written.length > 0 ? written : paths).map(
    ({ workspace }) => workspace.mode ?? mode,
  );
  return MODES.find((candidate) => modes.includes(candidate)) ?? mode;
}

async function commandsOf(
  given: string | string[] | undefined,
  call: Call,
  dialect: Dialect,
): Promise<Command[] | undefined> {
  if (given === undefined) return [];
  const { recogniseCommands } = await import('../policy/commands/recognise.js');
  const folder = allPaths(call)[0]?.absolute ?? call.policy.guard.workspaces[0]?.root;
  return recogniseCommands(given, dialect, folder);
}

async function riskOf(tool: Tool, call: Call, commands: Command[]): Promise<string | undefined> {
  // The path of a tool that runs commands is only the folder that they start in.
  if (!tool.command) {
    const file = allPaths(call).find(
      ({ access, absolute }) => access === 'write' && isSignInFile(absolute),
    );
    return file && `It changes ${file.shown}, which runs at sign-in.`;
  }
  const { riskOfCommand } = await import('../policy/commands/risks.js');
  // Every reason is given, or a mild first one would hide a grave second.
  const risks = new Set<string | undefined>();
  for (const command of commands) {
    call.signal.throwIfAborted();
    risks.add(await riskOfCommand(command, call.policy.guard));
  }
  return [...risks].filter(Boolean).join(' ') || undefined;
}

function writesFiles({ writes }: Command): boolean {
  return writes.some((target) => !DISCARDED_OUTPUT.test(target));
}
