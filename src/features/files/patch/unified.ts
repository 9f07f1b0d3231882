import type { StructuredPatch, StructuredPatchHunk } from 'diff';
import { parsePatch } from 'diff/lib/patch/parse.js';
import { messageOf } from '../../../lib/failure.js';
import { withoutByteOrderMark, shorten } from '../../../lib/text.js';
import { type Chunk, invalidPatch, type Operation, toChunkLine } from './operations.js';

const NO_FILE = '/dev/null';
const MODES: Record<string, number> = { '100644': 0o644, '100755': 0o755 };

/** Reads a unified diff, as `git diff` or `diff -u` writes it. */
export function parseUnified(patch: string): Operation[] {
  let files: StructuredPatch[];
  try {
    // CRs in a patch whose own lines end in LF belong to the files.
    files = parsePatch(/^.*\r\n/.test(patch) ? patch.replaceAll('\r\n', '\n') : patch);
  } catch (error) {
    throw invalidPatch(
      `The diff is not valid: ${shorten(messageOf(error), 300)}. The "*** Begin Patch" format needs no line counts.`,
    );
  }
  if (/^GIT binary patch\r?$/m.test(patch)) throw invalidPatch('Binary diffs are not supported.');
  return files.map(toOperation);
}

function toOperation(file: StructuredPatch): Operation {
  const [oldPath, newPath] = pathsOf(file);
  const mode = MODES[file.newMode ?? ''];
  if (file.isBinary || file.isCopy || (file.newMode && mode === undefined)) {
    throw invalidPatch(`${newPath} is a binary file, a copy or a link. Use manage_files for it.`);
  }
  if (file.isCreate || oldPath === NO_FILE) {
    const text = textOfNewFile(file.hunks);
    return { kind: 'add', path: newPath, text, mode: mode === 0o755 ? mode : undefined };
  }
  const chunks = file.hunks.map(toChunk);
  if (file.isDelete || newPath === NO_FILE) return { kind: 'delete', path: oldPath, chunks };
  if (file.isRename) return { kind: 'update', path: oldPath, moveTo: newPath, chunks, mode };
  if (chunks.length === 0 && mode === undefined) throw invalidPatch(`${newPath} has no hunk.`);
  return { kind: 'update', path: newPath, chunks, mode };
}

function pathsOf({
  oldFileName: oldName,
  newFileName: newName,
}: StructuredPatch): [string, string] {
  if (!oldName || !newName) {
    throw invalidPatch(
      'A patch starts with "*** Begin Patch", or is a unified diff with "--- " and "+++ " lines.',
    );
  }
  const isPrefixed = /^(a\/|\/dev\/null$)/.test(oldName) && /^(b\/|\/dev\/null$)/.test(newName);
  if (!isPrefixed) return [oldName, newName];
  return [oldName.replace(/^a\//, ''), newName.replace(/^b\//, '')];
}

function textOfNewFile(hunks: StructuredPatchHunk[]): string {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const added = lines.filter((line) => line.startsWith('+')).map((line) => `${line.slice(1)}\n`);
  return lines.at(-1)?.startsWith('\\') ? added.join('').slice(0, -1) : added.join('');
}

function toChunk({ oldStart, lines }: StructuredPatchHunk): Chunk {
  if (!Number.isInteger(oldStart)) {
    throw invalidPatch(
      'A hunk of a unified diff starts like "@@ -1,3 +1,4 @@". The "*** Begin Patch" format needs no line numbers.',
    );
  }
  // "\ No newline at end of file" speaks of the line before it.
  const unended = lines.filter((_line, index) => lines[index + 1]?.startsWith('\\'));
  // The file keeps its own line endings and byte-order mark.
  const plain = lines.map((line) =>
    (line.charAt(0) + withoutByteOrderMark(line.slice(1))).replace(/\r$/, ''),
  );
  return {
    anchors: [],
    lines: plain.flatMap((line) => toChunkLine(line) ?? []),
    near: oldStart - 1,
    isAtEnd: unended.length > 0,
    finalNewline: unended.length > 0 ? unended.every((line) => line.startsWith('-')) : undefined,
  };
}
