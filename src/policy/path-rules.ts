import { posix, win32 } from 'node:path';

/** How one operating system spells and compares paths. */
export interface PathRules {
  path: typeof posix;
  /** The form in which two names of one file are equal. */
  fold(path: string): string;
  /** Why the system would not treat a path as the plain file that it seems to name. */
  whyInvalid(path: string): string | undefined;
}

const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?$/i;

function whyInvalidOnWindows(path: string): string | undefined {
  if (/^[\\/]{1,2}(\?\??|\.)[\\/]/.test(path)) return 'device paths are not allowed';
  if (/^[a-z]:(?![\\/])/i.test(path)) return 'a drive letter must be followed by a backslash';
  for (const name of path.replace(/^[a-z]:/i, '').split(/[\\/]/)) {
    if (name.includes(':')) return 'alternate data streams are not allowed';
    if (/[<>"|?*\p{Cc}]/u.test(name)) return 'Windows does not allow < > " | ? * in a name';
    if (WINDOWS_DEVICE.test(name)) return `"${name}" is a device name on Windows`;
    if (/[. ]$/.test(name) && name !== '.' && name !== '..') {
      return 'Windows drops a dot or space at the end of a name';
    }
  }
  return undefined;
}

export function pathRulesFor(platform: NodeJS.Platform): PathRules {
  if (platform === 'win32') {
    return { path: win32, fold: (path) => path.toLowerCase(), whyInvalid: whyInvalidOnWindows };
  }
  const fold =
    platform === 'darwin'
      ? (path: string): string => path.normalize('NFC').toLowerCase()
      : (path: string): string => path;
  return { path: posix, fold, whyInvalid: () => undefined };
}

/** The part of `path` below `folder`, with forward slashes; undefined if it lies elsewhere. */
export function below(rules: PathRules, folder: string, path: string): string | undefined {
  const folderNames = splitNames(rules, folder);
  const names = splitNames(rules, path);
  const isInside = folderNames.every(
    (name, index) => index < names.length && rules.fold(name) === rules.fold(names[index] ?? ''),
  );
  return isInside ? names.slice(folderNames.length).join('/') : undefined;
}

export function splitNames(rules: PathRules, path: string): string[] {
  return path.split(rules.path.sep).filter(Boolean);
}
