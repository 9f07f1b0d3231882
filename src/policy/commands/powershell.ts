import { type Step, TooDeep, UNKNOWN, type WrittenCommand } from './command.js';

const MAX_DEPTH = 50;

/** Tried in this order at each position. */
const TOKEN = new RegExp(
  [
    /(?<skipped>`\n|<#[^]*?(?:#>|$)|#.*|[*\d]?>&\d|[^\S\n]+|,)/,
    /(?<redirection>[*\d]?>>?)/,
    /(?<opening>[$@]?[({])/,
    /(?<closing>[)}])/,
    /(?<separator>[;|&\n])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);
const VARIABLE_IN_BRACES = /\$\{[^}]{0,200}\}/y;
const WORD_END = /[\s;|&(){},>]/;

/**
 * Every command in a line of PowerShell, or of cmd.exe, whose lines split the same way.
 * It reads words, strings, pipelines and blocks, and leaves expressions uninterpreted.
 */
export function readPowerShell(source: string): Step[] {
  const plain = source.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, '-');
  const reader = new Reader(plain);
  reader.readBlock(0);
  return reader.steps;
}

class Reader {
  readonly steps: Step[] = [];
  private position = 0;

  constructor(private readonly source: string) {}

  /** Reads up to the bracket that closes the block, or to the end. */
  readBlock(depth: number): void {
    if (depth > MAX_DEPTH) throw new TooDeep();
    let command: WrittenCommand = { words: [], writes: [] };
    let next = command.words;
    while (this.position < this.source.length) {
      const token = this.take(VARIABLE_IN_BRACES, false) ? undefined : this.take(TOKEN)?.groups;
      if (token?.skipped) continue;
      if (token?.closing && depth > 0) break;
      if (token?.opening) this.readBlock(depth + 1);
      if (!token || token.opening) next.push(token ? UNKNOWN : this.readWord(depth));
      if (token?.separator) {
        this.add(command);
        command = { words: [], writes: [] };
      }
      next = token?.redirection ? command.writes : command.words;
    }
    this.add(command);
  }

  private add({ words, writes }: WrittenCommand): void {
    // `$result = git push` and `$result=git push` both run git.
    const [first = '', ...rest] = words;
    const [, variable, attached] = /^\$([\w:]+)(?:=(.*))?$/s.exec(first) ?? [];
    const isSpaced = variable !== undefined && attached === undefined && rest[0] === '=';
    let run = words;
    if (isSpaced) run = rest.slice(1);
    else if (attached !== undefined) run = attached ? [attached, ...rest] : rest;
    if (variable !== undefined && run !== words) {
      this.steps.push({ variable, value: run.length === 1 ? run.join('') : UNKNOWN });
    }
    if (run.length > 0 || writes.length > 0) this.steps.push({ words: run, writes });
  }

  private readWord(depth: number): string {
    let word = '';
    while (this.position < this.source.length) {
      const whole = this.take(VARIABLE_IN_BRACES) ?? this.take(/@(['"])\n[^]*?(?:\n\1@|$)/y);
      if (whole) {
        word += whole[0];
        continue;
      }
      const character = this.source.charAt(this.position);
      if (WORD_END.test(character)) break;
      this.position += 1;
      if (character === "'") word += this.take(/([^']*)'?/y)?.[1];
      else if (character === '"') word += this.readExpandable(depth);
      else word += character === '`' ? this.source.charAt(this.position++) : character;
    }
    return word;
  }

  /** The rest of a string in double quotes, in which `$(…)` runs commands. */
  private readExpandable(depth: number): string {
    let text = '';
    while (this.position < this.source.length) {
      if (this.take(/\$\(/y)) {
        this.readBlock(depth + 1);
        text += UNKNOWN;
        continue;
      }
      const character = this.source.charAt(this.position++);
      if (character === '"') break;
      text += character === '`' ? this.source.charAt(this.position++) : character;
    }
    return text;
  }

  private take(pattern: RegExp, advance = true): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.source);
    if (match && advance) this.position = pattern.lastIndex;
    return match;
  }
}
