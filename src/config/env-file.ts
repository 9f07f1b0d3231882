import { existsSync } from 'node:fs';
import { parse } from 'dotenv';
import { Failure } from '../lib/failure.js';
import { isPrivate, makePrivate, writePrivateFile } from '../os/private-files.js';
import { readTextFile, withoutCurlyQuotes } from '../lib/text.js';

const NEW_FILE = "# Gatehouse's settings. .env.example describes each one.\n";

/** Captures the text before a line's value, and the comment after it. */
const AROUND_VALUE =
  /^([^=:]*[=:](?: +(?=[^\s#]))?)(?:'[^']*'|"[^"]*"|`[^`]*`|[^#]*?)(\s*#.*)?\s*$/;

/** dotenv would cut `C:\C#\app`, or a secret, short at the "#". */
const HASH_IN_BARE_VALUE = /^[^=#]*=\s*[^\s'"`#][^#]*(?<!\s)#/;

/**
 * The settings in a `.env` file, by upper-case name. A missing file holds none.
 * With `name`, lines that do not mention it are passed over, mistakes and all.
 */
export function readEnvFile(path: string, name = ''): Record<string, string> {
  if (!existsSync(path)) return {};
  const values: Record<string, string> = {};
  // The file is parsed line by line, because dotenv silently skips a line that it cannot read.
  for (const [index, line] of readTextFile(path)
    .split(/\r\n?|\n/)
    .entries()) {
    if (/^\s*(#|$)/.test(line) || !line.toUpperCase().includes(name)) continue;
    const mistake = (problem: string, fix: string): Failure =>
      new Failure('invalid_settings', { summary: `${path}, line ${index + 1}, ${problem}`, fix });
    const [entry] = Object.entries(parse(line));
    if (!entry) throw mistake('is not a setting.', 'Write it as NAME=value.');
    if (entry[1].includes('\ufffd')) throw mistake('is not UTF-8.', 'Save the file as UTF-8.');
    if (HASH_IN_BARE_VALUE.test(line)) {
      throw mistake(
        'has a # in its value.',
        'Put the value in quotes, or a space before a comment.',
      );
    }
    values[entry[0].toUpperCase()] = restoreBackslashes(withoutCurlyQuotes(entry[1]));
  }
  return values;
}

/** Sets these values, keeping every comment, the other lines and the line endings. */
export function updateEnvFile(path: string, changes: Record<string, string>): void {
  const saved = existsSync(path) ? readTextFile(path) : NEW_FILE;
  const lines = saved.replace(/[\r\n]+$/, '').split(/\r\n?|\n/);
  for (const [name, value] of Object.entries(changes)) {
    const written = quote(name, value);
    const setsIt = (line: string): boolean => Object.keys(parse(line))[0]?.toUpperCase() === name;
    if (!lines.some(setsIt)) lines.push(`${name}=`);
    for (const [index, line] of lines.entries()) {
      if (!setsIt(line)) continue;
      const [, start = `${name}=`, comment = ''] = AROUND_VALUE.exec(line) ?? [];
      lines[index] = start + written + comment;
    }
  }
  const ending = saved.includes('\r\n') ? '\r\n' : '\n';
  writePrivateFile(path, lines.join(ending) + ending);
  // On Windows, a file in a checkout inherits the checkout's ACL.
  if (!isPrivate(path)) makePrivate(path);
}

function quote(name: string, value: string): string {
  const mark = /[\s#'"`]/.test(value) ? ["'", '"', '`'].find((it) => !value.includes(it)) : '';
  if (mark !== undefined && !/[\r\n]/.test(value)) return mark + value + mark;
  throw new Failure(
    'invalid_settings',
    `${name} cannot be saved. Use a value without line breaks, and with fewer kinds of quotes.`,
  );
}

/** No setting holds a line break, so "C:\new" in double quotes means a Windows path. */
function restoreBackslashes(value: string): string {
  return value.replaceAll('\n', '\\n').replaceAll('\r', '\\r');
}
