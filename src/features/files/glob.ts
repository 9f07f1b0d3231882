import picomatch from 'picomatch';
import { z } from 'zod';
import type { Matcher } from '../../policy/patterns.js';

/** Matching backtracks, and its worst case grows with each wildcard. */
const MAX_WILDCARDS = 4;

export const globArgument: z.ZodString = z
  .string()
  .min(1)
  .refine((glob) => glob.length <= 300, 'must be at most 300 characters')
  .refine(
    (glob) => glob.split(/[/,]/).every((part) => part.split(/\*+/).length <= MAX_WILDCARDS + 1),
    `must have at most ${MAX_WILDCARDS} wildcards in a name`,
  );

/** In any letter case. As in `.gitignore`, a glob with no slash matches names at every depth. */
export function globMatcher(glob: string): Matcher {
  return picomatch(glob.replace(/^\.?\//, ''), {
    dot: true,
    nocase: true,
    noextglob: true,
    windows: false,
    basename: !glob.includes('/'),
  });
}
