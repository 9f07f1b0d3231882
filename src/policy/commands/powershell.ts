import { type ShellStep, TooDeep, UNKNOWN } from './command.js';

const MAX_DEPTH = 50;

/** The token patterns, which are tried in this order at each position. */
const TOKEN = anyOf(
  /(?<skipped>`\n|<#[^]*?(?:#>|$)|#.*|[*\d]?>&\d|[^\S\n]+|,\s*)/,
  /(?<redirection>[*\d]?>>?)/,
  /(?<opening>[$@]?\(|@?\{)/,
  /(?<closing>[)}])/,
  /(?<separator>[;|&\n])/,
);

/** What may stand before a command: `[string] $out =`, `$a.b +=`, `$item in`, `return` or `.`. */
const STATEMENT_PREFIX = anyOf(
  /(?:\[[\w.[\]]{1,100} *)?\$(?<assigned>[\w:]+)(?<part>[\w$.,[\]'" ]{0,200}?) *[-+*/%?]{0,2}=\s*/,
  /\$(?<looped>\w+) +in\s/,
  /(?:return|throw|\.) /,
);
const TABLE_KEY = /[\w'"-]{1,200} *=\s*/y;
const VARIABLE_IN_BRACES = /\$\{[^}]{0,200}\}/y;
const VALUE_START = /['"$]|@['"]/y;
const VALUE_END = / *(?:[,;|)}>#\n]|$)/y;
const WORD_END = /[\s;|&(){},>]/;

interface Statement {
  words: string[];
  writes: string[];
  appends?: string[];
  /** The variable that takes its result. */
  assigned?: string;
  /** After `&` or `.`, a string or a variable names a program. */
  isCalled?: boolean;
  /** True for a string, a variable or a list of them, which runs nothing. */
  isValue?: boolean;
}

/**
 * Every command in a line of PowerShell, or of cmd.exe, whose lines split the same way. It reads
 * words, strings, pipelines and blocks, and leaves expressions uninterpreted. Tree-sitter's grammar
 * would not do: it loses lines as plain as `npm test -- --watch=false`.
 */
export function readPowerShell(source: string): ShellStep[] {
  const plain = source.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, '-');
  const reader = new Reader(plain);
  reader.readBlock(0);
  return reader.steps;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'iy');
}

class Reader {
  readonly steps: ShellStep[] = [];
  private position = 0;

  constructor(private readonly source: string) {}

  /** Reads up to the bracket that closes the block, or to the end. */
  readBlock(depth: number, isTable = false): void {
    if (depth > MAX_DEPTH) throw new TooDeep();
    let statement: Statement = { words: [], writes: [] };
    let next = statement.words;
    while (this.position < this.source.length) {
      if (statement.words.length === 0 && this.readPrefix(statement, isTable)) continue;
      const token = this.take(TOKEN)?.groups;
      if (token?.skipped) continue;
      if (token?.closing && depth > 0) break;
      if (token?.opening) {
        this.readBlock(depth + 1, token.opening === '@{');
        next.push(UNKNOWN);
      } else if (token?.separator) {
        this.add(statement);
        statement = { words: [], writes: [], isCalled: token.separator === '&' };
      } else if (!token) {
        const mayBeValue = statement.words.length === 0 && this.peek(VALUE_START);
        next.push(this.readWord(depth));
        // In cmd.exe, a string with more words after it is a program.
        if (mayBeValue && !statement.isCalled) statement.isValue = this.peek(VALUE_END);
      }
      if (token?.redirection?.endsWith('>>')) next = statement.appends ??= [];
      else next = token?.redirection ? statement.writes : statement.words;
    }
    this.add(statement);
  }

  private readPrefix(statement: Statement, isTable: boolean): boolean {
    const match = this.take(STATEMENT_PREFIX) ?? (isTable && this.take(TABLE_KEY));
    if (!match) return false;
    const { assigned, part, looped } = match.groups ?? {};
    const variable = assigned ?? looped;
    if (assigned && !part) statement.assigned = assigned;
    else if (variable) this.steps.push({ variable, value: UNKNOWN });
    statement.isCalled = match[0] === '. ';
    return true;
  }

  private add({ words, appends, assigned, isValue, ...rest }: Statement): void {
    const writes = [...rest.writes, ...(appends ?? [])];
    const value = isValue && words.length === 1 ? words.join('') : UNKNOWN;
    if (assigned) this.steps.push({ variable: assigned, value });
    const run = isValue ? [] : words;
    if (run.length > 0 || writes.length > 0) this.steps.push({ words: run, writes, appends });
  }

  private readWord(depth: number): string {
    if (this.take(/@" *\n/y)) return this.readExpandable(depth, /\n"@/y);
    const hereString = this.take(/@' *\n([^]*?)(?:\n'@|$)/y);
    if (hereString) return hereString[1] ?? '';
    let word = '';
    while (this.position < this.source.length) {
      const variable = this.take(VARIABLE_IN_BRACES);
      if (variable) word += variable[0];
      else if (WORD_END.test(this.source.charAt(this.position))) break;
      else if (this.take(/'/y)) word += this.readVerbatim();
      else if (this.take(/"/y)) word += this.readExpandable(depth, /"(?!")/y);
      else word += this.readCharacter();
    }
    return word;
  }

  /** The rest of a string in single quotes. */
  private readVerbatim(): string {
    const parts = [this.take(/([^']*)'?/y)?.[1]];
    while (this.take(/'/y)) parts.push(this.take(/([^']*)'?/y)?.[1]);
    return parts.join("'");
  }

  /** The rest of a string in double quotes, in which `$(…)` runs commands. */
  private readExpandable(depth: number, end: RegExp): string {
    let text = '';
    while (this.position < this.source.length && !this.take(end)) {
      if (this.take(/\$\(/y)) {
        this.readBlock(depth + 1);
        text += UNKNOWN;
      } else text += this.take(/""/y) ? '"' : this.readCharacter();
    }
    return text;
  }

  private readCharacter(): string {
    this.take(/`/y);
    return this.source.charAt(this.position++);
  }

  private peek(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    return pattern.test(this.source);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.source);
    if (match) this.position = pattern.lastIndex;
    return match;
  }
}
