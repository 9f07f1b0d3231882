import { lstatSync } from 'node:fs';
import type { Reply } from '../../lib/reply.js';
import { Failure, Refusal } from '../../lib/failure.js';
import { literal } from '../../git/safe-git.js';
import { printable } from '../../lib/text.js';
import type { GuardedPath } from '../../policy/guard.js';
import type { Repository } from '../../git/repository.js';
import { type ChangedFile, readStatus, SHALLOW_SUBMODULES } from '../../git/status.js';
import type { RepositoryWriter } from './writer.js';

const MAX_FILES = 50_000;
const MAX_LISTED = 100;

/** The changed files below some paths. */
interface Selection {
  files: ChangedFile[];
  /** Changed files that are hidden or read-only. */
  withheld: string[];
  /** Named paths with no change in them. */
  unchanged: string[];
}

export async function stage(writer: RepositoryWriter, paths: GuardedPath[]): Promise<Reply> {
  const selection = await select(writer.repository, paths);
  if (selection.files.length === 0) throw nothingTo('stage', selection);
  await add(writer, selection);
  const names = selection.files.map(({ name }) => name);
  return {
    facts: { staged: names.length, hidden: selection.withheld.length || undefined },
    text: describe(names, selection),
  };
}

export async function unstage(writer: RepositoryWriter, paths: GuardedPath[]): Promise<Reply> {
  const { repository } = writer;
  const pathspecs = repository.pathspecs(paths);
  const names = await stagedNames(repository, pathspecs);
  if (names.length === 0) throw new Failure('nothing_to_unstage', 'None of these is staged.');
  await writer.runOnPaths('index', ['reset', '--quiet'], pathspecs);
  const shown = names.filter((name) => repository.permits(name));
  return { facts: { unstaged: names.length }, text: describe(shown) };
}

/** Commits the named paths and nothing else; with none named, what is staged. */
export async function commit(
  writer: RepositoryWriter,
  paths: GuardedPath[],
  message: string,
): Promise<Reply> {
  const { repository } = writer;
  requireIdentity(repository);
  await writer.permit('commit');
  const selection = paths.length > 0 ? await select(repository, paths) : undefined;
  if (selection) await add(writer, selection);

  const selected = new Set(selection?.files.map(({ name }) => name));
  const staged = await stagedNames(repository, repository.pathspecs(paths));
  const names = selection ? staged.filter((name) => selected.has(name)) : staged;
  if (names.length === 0) throw nothingTo('commit', selection);
  if (!names.every((name) => repository.permits(name, 'write'))) {
    throw new Refusal(
      'secret_path',
      'A secret or denied file is staged. Name the paths to commit, or unstage it.',
    );
  }

  const args = ['commit', '--quiet', '--cleanup=whitespace', `--message=${message}`];
  if (selection)
    await writer.runOnPaths('commit', [...args, '--only'], exactPathspecs(names, selection));
  else await writer.run('commit', args);
  return {
    facts: {
      commit: (await repository.head())?.slice(0, 12),
      branch: await repository.branch(),
      files: names.length,
      hidden: selection?.withheld.length || undefined,
    },
    text: describe(names, selection),
  };
}

async function select(repository: Repository, paths: GuardedPath[]): Promise<Selection> {
  const files: ChangedFile[] = [];
  const withheld: string[] = [];
  await readStatus(repository, repository.pathspecs(paths), (file) => {
    if (repository.permits(file.name, 'write')) files.push(file);
    else withheld.push(file.name);
    if (files.length + withheld.length <= MAX_FILES) return undefined;
    throw new Failure('too_large', `Over ${MAX_FILES} files have changed. Name fewer at a time.`);
  });

  const unchanged = paths.filter((path) => {
    const named = repository.nameOf(path);
    return named !== '' && !files.some(({ name }) => `${name}/`.startsWith(`${named}/`));
  });
  const missing = unchanged.find(({ absolute }) => !lstatSync(absolute, { throwIfNoEntry: false }));
  if (missing) {
    throw new Failure('not_found', `${missing.shown} does not exist. Paths start at workdir.`);
  }
  return { files, withheld, unchanged: unchanged.map(({ shown }) => shown) };
}

async function add(writer: RepositoryWriter, selection: Selection): Promise<void> {
  const present = selection.files.filter(({ state }) => !state.includes('D'));
  await writer.checkFilters(present.map(({ name }) => name));
  const names = selection.files.filter(({ state }) => state[1] !== ' ').map(({ name }) => name);
  if (names.length > 0) await writer.runOnPaths('index', ['add'], exactPathspecs(names, selection));
}

/** Excludes withheld files, since a file's name also matches a folder that has replaced it. */
function exactPathspecs(names: string[], { withheld }: Selection): string[] {
  return [...names.map(literal), ...withheld.map((name) => `:(exclude,literal)${name}`)];
}

async function stagedNames(repository: Repository, pathspecs: string[]): Promise<string[]> {
  const options = ['--cached', '--name-only', '-z', '--ita-invisible-in-index', SHALLOW_SUBMODULES];
  return repository.git.list([
    'diff-index',
    ...options,
    await repository.base(),
    '--',
    ...pathspecs,
  ]);
}

/** Without a configured identity, git would make up an address from the computer's name. */
function requireIdentity({ git: { config } }: Repository): void {
  const isSet = (field: string): boolean =>
    Boolean(config.get(`user.${field}`) || config.get(`author.${field}`));
  if (isSet('name') && isSet('email')) return;
  throw new Failure(
    'no_identity',
    'Git does not know who the owner is. They can set user.name and user.email with "git config --global".',
  );
}

function nothingTo(verb: string, selection: Selection | undefined): Failure {
  const cause = selection
    ? 'These paths are unchanged, ignored or secret. See git_inspect status.'
    : 'Nothing is staged. Name the paths to commit.';
  return new Failure(`nothing_to_${verb}`, cause);
}

function describe(names: string[], selection?: Selection): string {
  const lines = names.slice(0, MAX_LISTED);
  if (names.length > MAX_LISTED) lines.push(`[And ${names.length - MAX_LISTED} more.]`);
  if (selection?.withheld.length) lines.push('[Secret or denied files were left out.]');
  if (selection?.unchanged.length)
    lines.push(`[Unchanged or ignored: ${selection.unchanged.join(', ')}]`);
  return lines.map(printable).join('\n');
}
