import type { Page } from './page.js';

const SECTION_START = /^(?:diff --git |\* Unmerged path )/;
const HEADER_LINE = /^(?:(?:dis)?similarity|rename|copy|old mode|new mode|new file|deleted file) /;
const RENAME_LINE = /^(?:rename|copy) (?:from|to) (.*)$/s;
const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/**
 * Copies a patch to a page, leaving out hidden files. Every line of content has a prefix, so a
 * file's text cannot pass for a header.
 */
export class PatchFilter {
  private header: string[] = [];
  private isShown = false;

  constructor(
    private readonly page: Page,
    private readonly permits: (name: string) => boolean,
  ) {}

  add(line: string): 'stop' | undefined {
    if (this.header.length > 0 && HEADER_LINE.test(line)) return void this.header.push(line);
    if (this.flush() === 'stop') return 'stop';
    if (SECTION_START.test(line)) return void this.header.push(line);
    return this.isShown ? this.page.add(line) : undefined;
  }

  /** Checks the file whose header is buffered. Call it once more when the patch ends. */
  flush(): 'stop' | undefined {
    const header = this.header.splice(0);
    if (header.length === 0) return undefined;
    this.isShown = namesIn(header).every(this.permits);
    if (!this.isShown) return this.page.hide();
    return header.some((line) => this.page.add(line) === 'stop') ? 'stop' : undefined;
  }
}

function namesIn([first = '', ...rest]: string[]): string[] {
  const renamed = rest.flatMap((line) => RENAME_LINE.exec(line)?.[1] ?? []);
  if (renamed.length > 0) return renamed.map(unquote);
  const names = first.replace(SECTION_START, '');
  if (first.startsWith('*')) return [names];
  // Without a rename the line is "a/name b/name", so it splits in the middle whatever the name holds.
  return [unquote(names.slice(0, (names.length - 1) / 2)).slice('a/'.length)];
}

function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_escape, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
