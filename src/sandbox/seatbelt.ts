import { type FilesystemConfig, getDefaultWritePaths } from '@anthropic-ai/sandbox-runtime';
import { Failure } from '../lib/failure.js';
import { type Access, isWithin, type Rules } from './plan.js';

const WILDCARD = /[*?[\]]/g;

/** The rules in the form from which the library writes a macOS sandbox profile. */
export function seatbeltConfig(rules: Rules): FilesystemConfig {
  const having = (wanted: Access): string[] =>
    [...rules].filter(([, access]) => access === wanted).map(([path]) => path);
  const [hidden, readable, writable] = [having('hidden'), having('read'), having('write')];

  const unusable = writable.find((path) => path.search(WILDCARD) >= 0);
  if (unusable) {
    throw new Failure('unusable_name', `${unusable} has * ? [ or ] in its name. Rename it.`);
  }
  const guarded = [...hidden, ...readable].filter((path) =>
    writable.some((root) => isWithin(root, path)),
  );
  // The library opens a few folders of its own for writing.
  const extras = getDefaultWritePaths().filter((path) => !path.startsWith('/dev/'));
  return {
    denyRead: hidden.map(asPattern),
    allowRead: [...readable.filter((path) => path.search(WILDCARD) < 0), ...writable],
    allowWrite: writable,
    denyWrite: [...guarded, ...extras].map(asPattern),
  };
}

/** The library reads each path as a glob, in which `[id]` would not match itself. */
function asPattern(path: string): string {
  return path.replace(WILDCARD, '?');
}
