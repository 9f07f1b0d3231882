import { basename, dirname, sep } from 'node:path';
import { Failure } from '../../lib/failure.js';
import { enclosingRepository } from '../../git/folders.js';
import { readRecords, type RecordReader } from '../../os/program-output.js';

const MAX_COLUMNS = 300;
const CUT_MARK = / \[\.\.\. (omitted end of long line|\d+ more match(es)?)\]$/;
const BINARY_NOTICE = /^(.*): (WARNING: stopped searching binary file|binary file matches).*\)$/s;
const MATCHING_LINE = /^(\d+):(\d+):(\d+):(.*?)\r?$/s;
const CONTEXT_LINE = /^(\d+)-\d+-(.*?)\r?$/s;

export interface Search {
  absolute: string;
  isFolder: boolean;
  query?: string;
  glob?: string;
  regex?: boolean;
  context?: number;
  ignored?: boolean;
  maxPerFile: number;
  signal: AbortSignal;
}

/** A file, or with a query, a line of it. */
export interface Hit {
  /** From the searched folder, with forward slashes. */
  relative: string;
  line?: number;
  text?: string;
  isContext?: boolean;
  /** Where the match is, if the line was too long to show whole. */
  byte?: number;
}

type HitReader = (hit: Hit) => 'stop' | undefined;

/** Runs ripgrep until the reader has enough. Gives false if some files could not be read. */
export async function ripgrep(search: Search, read: HitReader): Promise<boolean> {
  const { rgPath } = await import('@vscode/ripgrep');
  const { absolute, isFolder, query, signal } = search;
  const args = [
    ...fileOptions(search),
    ...(query === undefined ? ['--files'] : contentOptions(search, query)),
    '--',
    isFolder ? '.' : `./${basename(absolute)}`,
  ];
  const program = { file: rgPath, args, cwd: isFolder ? absolute : dirname(absolute), signal };
  const { wasStopped, exitCode, stderr } = await (query === undefined
    ? readRecords(program, '\0', (path) => read({ relative: tidy(path) }))
    : readRecords(program, '\n', lineParser(read)));

  if (wasStopped || exitCode === 0 || exitCode === 1) return true;
  if (exitCode === 2 && !stderr) return false;
  throw new Failure(
    'search_failed',
    `The search could not run. Check the query, or leave out regex to find it as plain text.\n${stderr}`,
  );
}

function fileOptions({ absolute, glob, ignored }: Search): string[] {
  // Without --no-messages, errors would name files that the guard hides.
  const options = ['--no-config', '--hidden', '--null', '--no-messages', '--glob=!.git'];
  if (ignored) options.push('--no-ignore');
  // Inside a repository this option would also apply the ignore files above it.
  else if (!enclosingRepository(absolute)) options.push('--no-require-git');

  // ripgrep's own --glob overrides ignore files. A file type does not, and saves as much work.
  const extensions = /^[^!].*\.(\w+|\{[\w,]+\})$/.exec(glob ?? '')?.[1];
  if (extensions) options.push(`--type-add=wanted:*.${inAnyCase(extensions)}`, '--type=wanted');
  return options;
}

function contentOptions({ regex, context = 0, maxPerFile }: Search, query: string): string[] {
  return [
    ...'--with-filename --no-heading --line-number --column --byte-offset'.split(' '),
    ...'--smart-case --no-mmap --no-context-separator --max-columns-preview'.split(' '),
    `--max-columns=${MAX_COLUMNS}`,
    `--max-count=${maxPerFile}`,
    `--context=${context}`,
    regex ? '--crlf' : '--fixed-strings',
    `--regexp=${query}`,
  ];
}

/** Each line is a path, a NUL and the rest. A path may itself hold line breaks. */
function lineParser(read: HitReader): RecordReader {
  let pathStart = '';
  return (record) => {
    const end = record.indexOf('\0');
    if (end < 0) {
      const [, path, notice] = BINARY_NOTICE.exec(pathStart + record) ?? [];
      pathStart = path ? '' : `${pathStart}${record}\n`;
      // Of a binary file that was named directly, only the name is given.
      return path && notice === 'binary file matches' ? read({ relative: tidy(path) }) : undefined;
    }
    const relative = tidy(pathStart + record.slice(0, end));
    pathStart = '';
    const hit = parseLine(record.slice(end + 1));
    return hit && read({ relative, ...hit });
  };
}

function parseLine(output: string): Omit<Hit, 'relative'> | undefined {
  const match = MATCHING_LINE.exec(output);
  if (match) {
    const [, line, column, lineStart, text = ''] = match;
    const byte = CUT_MARK.test(text) ? Number(lineStart) + Number(column) - 1 : undefined;
    return { line: Number(line), text: text.replace(CUT_MARK, '…'), byte };
  }
  const [, line, text] = CONTEXT_LINE.exec(output) ?? [];
  if (text === undefined) return undefined;
  return { line: Number(line), text: text.replace(CUT_MARK, '…'), isContext: true };
}

function tidy(path: string): string {
  return path.slice('./'.length).replaceAll(sep, '/');
}

function inAnyCase(text: string): string {
  return text.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}
