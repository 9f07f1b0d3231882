import { z } from 'zod';
import type { PathAccess, PathRequest } from '../../policy/guard.js';

const MAX_PATHS = 100;

export const pathsArgument: z.ZodType<string[]> = z.array(z.string()).max(MAX_PATHS);

/** Text that will be a part of git's command line. */
export function textArgument(maxLength: number): z.ZodString {
  return z
    .string()
    .refine((text) => text.trim() !== '', 'must not be empty')
    .refine((text) => text.length <= maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => !text.includes('\0'), 'must not hold a NUL character');
}

/** The paths do not follow links, because git tracks a link itself and not its target. */
export function pathRequests(paths: string[], base: string, access: PathAccess): PathRequest[] {
  return paths.map((path) => ({ path, base, access, follow: false }));
}
