import picomatch from 'picomatch';

export type Matcher = (path: string) => boolean;

/** Matches forward-slash paths in any letter case, and everything inside a folder that matches. */
export function matchWithContents(patterns: readonly string[]): Matcher {
  if (patterns.length === 0) return () => false;
  const globs = patterns.flatMap((pattern) => [pattern, `${pattern}/**`]);
  return matchExactly(globs);
}

export function matchExactly(globs: string[]): Matcher {
  let matches: Matcher | undefined;
  return (path) => {
    // The globs are compiled on first use, since many processes import them and never match.
    matches ??= picomatch(globs, { dot: true, nocase: true, nonegate: true, windows: false });
    // The patterns' wildcards do not cross a line break, which a file name may hold.
    return matches(path.normalize('NFC').replace(/[\n\r\u2028\u2029]/g, '_'));
  };
}

export function anywhere(pattern: string): string {
  return `**/${pattern}`;
}

/** An owner's pattern as a glob from the workspace root. */
export function fromRoot(pattern: string): string {
  return (
    pattern
      .normalize('NFC')
      .replaceAll('\\', '/')
      .replace(/^\.?\/|\/$/g, '') || '**'
  );
}

/** As in `.gitignore`, a denied name with no slash in it is denied at every depth. */
export function denyGlob(pattern: string): string {
  return /[\\/]./.test(pattern) ? fromRoot(pattern) : anywhere(fromRoot(pattern));
}
