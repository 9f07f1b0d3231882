import { isOption, programName } from '../policy/commands/command.js';
import { plainCommands } from '../policy/commands/plain.js';
import type { Action, Permission } from './action.js';
import type { Concern } from './sandbox-exit.js';

/** Programs that run whatever follows, and their words for it: these alone would allow everything. */
const RUNS_ANYTHING =
  /^((a|ba|c|da|fi|k|tc|z)?sh|pwsh|powershell|cmd|env|sudo|doas|xargs|timeout|nohup|nice|time|eval|exec|command|osascript|python[\d.]*|py|node|deno|bun|perl|ruby|php|git|npm|npx|pnpm|yarn|uvx?|bunx|dlx|x)$/;

/** Compares a call's command with the remembered approvals, and says how it could be remembered. */
export class CommandMemory {
  /** True if the line does no more than its words say. */
  readonly isPlain: boolean;
  /** Tells the client that its `prefix_rule` was set aside. */
  readonly advice?: string;
  /** The remembered approvals that this command falls under. */
  private readonly matching: Permission[];
  private readonly rememberAs?: Permission;

  constructor({ request, command }: Action, remembered: Permission[]) {
    const sandbox = request?.kind === 'sandbox' ? request : undefined;
    const given = sandbox && !sandbox.target && !sandbox.setsEnvironment ? command?.() : undefined;
    const plain = given === undefined ? undefined : plainCommands(given);
    const exact = sandbox?.target ?? (given === undefined ? undefined : exactly(given));
    const startsAll = (prefix: string[]): boolean =>
      plain?.every((words) => prefix.every((word, index) => word === words[index])) ?? false;

    this.isPlain = plain !== undefined;
    this.matching = remembered.filter(({ kind, value }) =>
      kind === 'prefix'
        ? startsAll(value.split(' '))
        : kind === exact?.kind && value === exact.value,
    );
    const { prefix } = sandbox ?? {};
    const isUsable = prefix && isNarrow(prefix) && startsAll(prefix);
    this.rememberAs = isUsable ? { kind: 'prefix', value: prefix.join(' ') } : exact;
    if (prefix && !isUsable) {
      this.advice =
        'prefix_rule was set aside: it must start a plain command, with no env, pipe or variable, and name more than an interpreter.';
    }
  }

  /** With no concerns, the question is that of `ask` mode, which any match settles. */
  settles(concerns: Concern[]): boolean {
    return this.matching.some(({ kind, covers = [] }) =>
      concerns.every(
        (one) => covers.includes(idOf(one)) || (kind === 'prefix' && one.yieldsToPrefix),
      ),
    );
  }

  /** What the owner would have to remember for this call to run unasked. Undefined if nothing would do. */
  permissionsFor(concerns: Concern[]): Permission[] | undefined {
    const own = concerns.flatMap(({ permission }) => permission ?? []);
    if (own.length > 0 && own.length === concerns.length) return own;
    const covers = concerns.filter(({ permission }) => !permission).map(idOf);
    return this.rememberAs && [...own, { ...this.rememberAs, covers }];
  }
}

function idOf({ id, text }: Concern): string {
  return id ?? text;
}

function exactly(given: string | string[]): Permission {
  return { kind: 'command', value: Array.isArray(given) ? JSON.stringify(given) : given.trim() };
}

function isNarrow([program = '', ...rest]: string[]): boolean {
  if ([program, ...rest].some((word) => !/^\S+$/.test(word))) return false;
  // A number, a variable or a folder names no program either, as in `timeout 5` or `git -C .`.
  const isName = (word: string, at: number): boolean =>
    !isOption(word) && !/^\d[\d.]*[smhd]?$|=/.test(word) && !/^-[cC]$/.test(rest[at - 1] ?? '');
  const named = [program, ...rest.filter(isName)];
  return !named.every((word) => RUNS_ANYTHING.test(programName(word)));
}
