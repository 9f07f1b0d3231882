import { existsSync } from 'node:fs';
import { parse } from 'dotenv';
import { Failure } from '../platform/failure.js';
import { readTextFile } from '../platform/text.js';

/** The settings in a `.env` file, by upper-case name. A missing file holds none. */
export function readEnvFile(path: string): Record<string, string> {
  if (!existsSync(path)) return {};
  const values: Record<string, string> = {};
  // Line by line, because dotenv passes silently over a line that it cannot read.
  for (const [index, line] of readTextFile(path)
    .split(/\r\n?|\n/)
    .entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [entry] = Object.entries(parse(line));
    if (!entry) {
      throw new Failure('invalid_settings', `${path}, line ${index + 1}: write it as NAME=value.`);
    }
    values[entry[0].toUpperCase()] = restoreBackslashes(entry[1]);
  }
  return values;
}

/** No setting holds a line break, so "C:\new" in double quotes means a Windows path. */
function restoreBackslashes(value: string): string {
  return value.replaceAll('\n', '\\n').replaceAll('\r', '\\r');
}
