import {
  type Command as CommandNode,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
} from 'unbash';
import { type ShellStep, TooDeep, UNKNOWN, type WrittenCommand } from './command.js';

const MAX_TREE_DEPTH = 300;

/** Every command in a line of sh, bash or zsh, in the order in which they would run. */
export function readBash(source: string): ShellStep[] {
  const steps: ShellStep[] = [];
  visit(parse(source), steps, 0);
  return steps;
}

function visit(node: SyntaxNode, steps: ShellStep[], depth: number): void {
  if (depth > MAX_TREE_DEPTH) throw new TooDeep();
  const visitChildren = (into: ShellStep[]): void =>
    forEachChild(node, (child) => visit(child, into, depth + 1));

  switch (node.type) {
    case 'Script':
    case 'Subshell': {
      const errors = node.type === 'Script' ? (node.errors ?? []) : [];
      if (errors.some(({ message }) => /nesting|depth/i.test(message))) throw new TooDeep();
      const inner: ShellStep[] = [];
      visitChildren(inner);
      steps.push(inner);
      return;
    }
    case 'Command':
      visitChildren(steps);
      steps.push(toCommand(node));
      return;
    case 'Pipeline':
      visitChildren(steps);
      steps.push(...pipedText(node.commands));
      return;
    case 'Assignment':
      visitChildren(steps);
      steps.push({
        variable: node.name,
        value: 'value' in node.value ? node.value.value : UNKNOWN,
      });
      return;
    case 'For':
      steps.push({ variable: node.name.value, value: UNKNOWN });
      break;
    case 'Redirected':
      steps.push({ words: [], ...outputsOf(node.redirects) });
      break;
  }
  visitChildren(steps);
}

function toCommand(node: CommandNode): WrittenCommand {
  const words = [...(node.name ? [node.name] : []), ...node.args];
  return {
    words: words.flatMap((word) => (word.type === 'Word' ? expandBraces(word) : word.text)),
    ...outputsOf(node.redirects),
    input: node.redirects.map(fedBy).findLast((text) => text !== undefined),
  };
}

/** `{dist,build}` is two words. Anything more involved keeps its braces, and so counts as unknown. */
function expandBraces(word: Word): string[] {
  const hasBraces = word.parts?.some(({ type }) => type === 'BraceExpansion');
  const match = hasBraces && /^([^{}]{0,200})\{([^{},]*,[^{}]*)\}([^{}]{0,200})$/.exec(word.value);
  if (!match) return [word.value];
  const [, before, choices = '', after] = match;
  return choices.split(',').map((choice) => `${before}${choice}${after}`);
}

function outputsOf(redirects: readonly Redirection[]): Pick<WrittenCommand, 'writes' | 'appends'> {
  const appending = redirects.filter(
    (one) => one.type === 'Redirect' && one.operator.endsWith('>>'),
  );
  return { writes: redirects.flatMap(writtenBy), appends: appending.flatMap(writtenBy) };
}

function writtenBy(redirect: Redirection): string[] {
  if (redirect.type !== 'Redirect' || !redirect.operator.includes('>')) return [];
  const target = redirect.target?.value ?? '';
  return redirect.operator === '>&' && /^(\d+|-)$/.test(target) ? [] : [target];
}

function fedBy(redirect: Redirection): string | undefined {
  if (redirect.type === 'HereDoc') return redirect.body.text;
  return redirect.type === 'HereString' ? redirect.target?.value : undefined;
}

/** For `echo 'git push' | sh`, repeats the second command with the piped text as its input. */
function pipedText([first, second]: readonly SyntaxNode[]): ShellStep[] {
  if (first?.type !== 'Command' || second?.type !== 'Command') return [];
  const { words, input } = toCommand(first);
  const [program = '', ...args] = words;
  const text = ['echo', 'printf'].includes(program) ? args.join(' ') : input;
  return text ? [{ ...toCommand(second), input: text.replaceAll('\\n', '\n') }] : [];
}
