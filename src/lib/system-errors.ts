import { errorCode, Failure, messageOf } from './failure.js';

const DENIED = [
  'permission_denied',
  'The system denied access.',
  'Check the permissions.',
] as const;
const FULL = ['disk_full', 'The disk is full.', 'Free some space and try again.'] as const;
const DAMAGED = [
  'database_damaged',
  'The database is damaged.',
  'Run "gatehouse doctor", which offers to restore the backup.',
] as const;

const EXPLANATIONS: Record<string, readonly [code: string, summary: string, fix?: string]> = {
  ENOENT: ['not_found', 'No such file or folder.', 'Check the path.'],
  ENOTDIR: ['not_a_folder', 'A part of the path is a file, not a folder.'],
  EISDIR: ['not_a_file', 'The path is a folder, not a file.'],
  EEXIST: ['already_exists', 'The path already exists.', 'Choose another.'],
  ELOOP: ['invalid_path', 'The path holds a loop of links.'],
  ENAMETOOLONG: ['invalid_path', 'The path is too long.', 'Use a shorter name.'],
  EBUSY: ['locked', 'Another program is using the file.', 'Close it and try again.'],
  EROFS: ['read_only_disk', 'The disk is read-only.', 'Use a folder that can be written.'],
  EACCES: DENIED,
  EPERM: DENIED,
  ENOSPC: FULL,
  EDQUOT: FULL,
  SQLITE_FULL: FULL,
  SQLITE_BUSY: [
    'database_locked',
    'Another program has locked gatehouse.db.',
    'Close it and retry.',
  ],
  SQLITE_READONLY: ['read_only_disk', 'gatehouse.db cannot be written.', 'Check its permissions.'],
  SQLITE_CANTOPEN: [
    'permission_denied',
    'gatehouse.db cannot be opened.',
    'Check its permissions.',
  ],
  SQLITE_IOERR: ['disk_error', 'gatehouse.db could not be written.', 'Check the free disk space.'],
  SQLITE_CORRUPT: DAMAGED,
  SQLITE_NOTADB: DAMAGED,
};

export function diskFull(): Failure {
  const [code, summary, fix] = FULL;
  return new Failure(code, { summary, fix });
}

/** Gives the failure that a person can act on, or undefined if the error is a bug. */
export function explainError(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  // SQLite's extended codes, such as SQLITE_IOERR_WRITE, share their family's explanation.
  const family = errorCode(error)?.split('_', 2).join('_');
  const explanation = EXPLANATIONS[family ?? ''];
  if (!explanation) return undefined;
  const [code, summary, fix] = explanation;
  const detail = ` (${messageOf(error)})`;
  const parts = fix ? { summary, fix: fix + detail } : { summary: summary + detail };
  return new Failure(code, { ...parts, cause: error });
}
