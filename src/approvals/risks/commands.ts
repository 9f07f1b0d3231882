import type { Limits } from '../../config/limits.js';
import type { PathGuard } from '../../policy/guard.js';
import { type Command, hasSubcommands } from '../../policy/commands/command.js';
import type { Writable } from '../action.js';
import { deletesTree } from './deletes.js';
import { gitRisk, isPush } from '../../policy/commands/git.js';
import { changesAutostart } from './autostart.js';

const ELEVATES = /^(sudo|sudoedit|su|doas|pkexec|run0|runas|gsudo)$/;
const STARTS_PROCESS = /^(start|saps|start-process)$/;

/** Each is a program and its subcommands, as patterns. */
const SHUTS_DOWN = phrases(
  'shutdown|reboot|halt|poweroff|logoff|(stop|restart)-computer',
  'systemctl|loginctl poweroff|reboot|halt|kexec|suspend|hibernate',
  'init|telinit 0|6',
  'pmset sleepnow',
);

const PUBLISHES = phrases(
  'npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|vsce|ovsx publish|unpublish',
  'cargo|poetry|uv|hatch|flit|pdm|maturin publish',
  'yarn npm publish',
  'twine upload',
  'gem|nuget|choco|docker|podman|helm push',
  'docker|podman image|compose push',
  'dotnet nuget push',
  'dart|flutter pub publish',
  'mix hex.publish',
  'pod trunk push',
  'gh release create|upload',
  'publish-(module|script|psresource)',
);

/** Why `standard` mode asks before this command, or undefined for ordinary work. */
export async function riskOfCommand(
  command: Command,
  guard: PathGuard,
  limits: Limits,
  canWrite: Writable = () => true,
): Promise<string | undefined> {
  if (changesAutostart(command)) return 'It changes what runs at login.';
  if (elevates(command)) return 'It runs a command as an administrator.';
  if (command.args.at(-1) === '--help' && command.args.length <= 2) return undefined;
  if (command.program === 'git') return gitRisk(command.args);
  if (publishes(command)) return 'It publishes a package.';
  if (shutsDown(command)) return 'It shuts down, restarts or suspends the computer.';
  if (await deletesTree(command, guard, canWrite, limits.gitQuestionMs))
    return 'It deletes folders that git does not ignore.';
  return undefined;
}

/** Whether the command is of no use without the owner's keys or rights, which the sandbox lacks. */
export function needsOwner(command: Command): boolean {
  const { program, args } = command;
  if (args.includes('--help')) return false;
  if (program === 'git') return isPush(args) && gitRisk(args) !== undefined;
  return elevates(command) || publishes(command) || shutsDown(command);
}

function elevates({ program, args }: Command): boolean {
  if (STARTS_PROCESS.test(program)) return args.some((arg) => /^(-verb:)?runas$/i.test(arg));
  if (program === 'osascript') return args.some((arg) => /administrator privileges/i.test(arg));
  return ELEVATES.test(program);
}

function publishes(command: Command): boolean {
  const { program, args } = command;
  if (args.some((arg) => /^(--dry-run|-whatif)$/i.test(arg))) return false;
  if (program === 'docker' && args.includes('--push')) return hasSubcommands(args, [isBuild]);
  if (/^mvnw?$/.test(program)) return args.includes('deploy');
  if (/^gradlew?$/.test(program)) return args.some((arg) => /(^|:)publish(?!.*Local$)/.test(arg));
  return isAnyOf(PUBLISHES, command);
}

function isBuild(subcommand: string): boolean {
  return /^(buildx?|compose)$/.test(subcommand);
}

function shutsDown(command: Command): boolean {
  if (command.program !== 'osascript') return isAnyOf(SHUTS_DOWN, command);
  return command.args.some((arg) => /\bto (shut down|restart|log out|sleep)\b/i.test(arg));
}

function phrases(...texts: string[]): RegExp[][] {
  return texts.map((text) => text.split(' ').map((word) => new RegExp(`^(${word})$`)));
}

function isAnyOf(known: RegExp[][], { program, args }: Command): boolean {
  return known.some(([name, ...subcommands]) => {
    const wanted = subcommands.map((pattern) => (arg: string) => pattern.test(arg));
    return name?.test(program) && hasSubcommands(args, wanted);
  });
}
