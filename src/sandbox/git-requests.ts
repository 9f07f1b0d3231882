import {
  closeSync,
  constants,
  ftruncateSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import writeFileAtomic from 'write-file-atomic';
import type { Setting } from '../git/frozen-settings.js';
import { Failure, messageOf } from '../lib/failure.js';
import { printable, shorten } from '../lib/text.js';
import { entryAt, resolved } from './entries.js';
import { gitConfig, isHarmless, parseSettings, readPlainFile } from './git-settings.js';

const LOOK_AGAIN_MS = 500;
const MAX_CHANGED_KEYS = 200;
const saving = new Mutex();

/**
 * Answers the sandbox's `git` wrapper (assets/sandbox/git), which asks for changes to a repository's
 * read-only settings. Gives the function that stops it. Everything in `requests` is the command's.
 */
export function serveGitRequests(
  support: string,
  mayChange: (file: string) => boolean,
): () => void {
  const requests = join(support, 'requests');
  async function answerAll(): Promise<void> {
    for (const name of readdirSync(requests)) {
      const id = /^(\w{1,20})\.ready$/.exec(name)?.[1];
      if (!id || entryAt(join(support, 'answers', id))) continue;
      const problem = await save(support, id, mayChange).catch(messageOf);
      const answer = problem ? `gatehouse: ${problem}\n` : '';
      writeFileAtomic.sync(join(support, 'answers', id), answer, { fsync: false });
    }
  }
  // A look fails only once the command, and its folder, have gone.
  const look = (): void => void saving.runExclusive(answerAll).catch(() => undefined);
  const timer = setInterval(look, LOOK_AGAIN_MS).unref();
  try {
    const watcher = watch(requests, { persistent: false }, (_event, name) => {
      if (name?.endsWith('.ready')) look();
    }).on('error', () => undefined);
    return () => {
      clearInterval(timer);
      watcher.close();
    };
  } catch {
    // The system has no watch to spare, so the timer alone finds requests.
    return () => clearInterval(timer);
  }
}

/** Saves the harmless changes of one request, and says what it refused. */
async function save(
  support: string,
  id: string,
  mayChange: (file: string) => boolean,
): Promise<string | undefined> {
  const part = (name: string): Buffer | undefined =>
    readPlainFile(join(support, 'requests', `${id}.${name}`));
  const [before, after] = await Promise.all(
    [part('before'), part('after')].map(async (content) => content && parseSettings(content)),
  );
  const file = resolved(join(String(part('ready')), 'config'));
  if (!file || !mayChange(file)) return "this repository's settings are read-only in the sandbox.";
  if (!before || !after) return 'the new settings are not valid, and were not saved.';

  const [old, wanted] = [valuesByKey(before), valuesByKey(after)];
  const changed = [...new Set([...old.keys(), ...wanted.keys()])].filter(
    (key) => old.get(key)?.join('\0') !== wanted.get(key)?.join('\0'),
  );
  if (changed.length > MAX_CHANGED_KEYS)
    return `over ${MAX_CHANGED_KEYS} settings changed at once.`;
  // Removing one of the owner's settings, such as core.hooksPath, is not harmless either.
  const refused = changed.filter((key) =>
    [...(old.get(key) ?? []), ...(wanted.get(key) ?? [])].some(
      (value) => !isHarmless([key, value]),
    ),
  );
  const accepted = changed.filter((key) => !refused.includes(key));
  if (accepted.length > 0) {
    await rewrite(
      file,
      join(support, 'draft'),
      accepted.map((key) => [key, wanted.get(key) ?? []]),
    );
  }
  if (refused.length === 0) return undefined;
  const keys = printable(shorten(refused.join(', '), 300));
  return `the sandbox did not save ${keys}. It saves only git settings that are known to start no program. Use "git -c" for one command, or ask the owner with sandbox_permissions=require_escalated.`;
}

/** Writes in place, under git's own lock: a new file would not be read-only to running commands. */
async function rewrite(file: string, draft: string, changes: [string, string[]][]): Promise<void> {
  const lock = `${file}.lock`;
  writeFileSync(lock, '', { flag: 'wx' });
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_WRONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const content = readPlainFile(file);
    if (!content || resolved(file) !== file) throw new Failure('changed', `${file} has changed.`);
    writeFileSync(draft, content);
    for (const [key, [first, ...rest]] of changes) {
      const steps = [
        first === undefined ? ['--unset-all', '--', key] : ['--replace-all', '--', key, first],
        ...rest.map((value) => ['--add', '--', key, value]),
      ];
      for (const step of steps) {
        const { stderr } = await gitConfig(draft, step);
        if (stderr) throw new Failure('git_failed', stderr);
      }
    }
    const result = readFileSync(draft);
    writeFileSync(descriptor, result);
    ftruncateSync(descriptor, result.length);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
    rmSync(lock, { force: true });
    // The draft holds the whole file, in a folder that the command can read.
    rmSync(draft, { force: true });
  }
}

function valuesByKey(settings: Setting[]): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const [key, value] of settings) values.set(key, values.get(key)?.concat(value) ?? [value]);
  return values;
}
