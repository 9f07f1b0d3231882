import type { Failure } from '../../../lib/failure.js';
import { shorten } from '../../../lib/text.js';
import { type Chunk, invalidPatch, type Operation, toChunkLine } from './operations.js';

export const BEGIN = '*** Begin Patch';
const END = '*** End Patch';
const HEADER = /^\*\*\* (Add|Delete|Update) File:(.*)$/;

interface Line {
  number: number;
  text: string;
}

interface Section {
  header: Line;
  verb: string;
  path: string;
  body: Line[];
}

/** Reads the `*** Begin Patch` format of OpenAI's Codex. */
export function parseEnvelope(patch: string): Operation[] {
  const lines = patch.split(/\r?\n/).map((text, index) => ({ number: index + 1, text }));
  if (lines.at(-1)?.text.trim() !== END) {
    throw invalidPatch(`The last line must be "${END}". Was the patch cut short?`);
  }
  return sectionsOf(lines.slice(1, -1)).map(toOperation);
}

function sectionsOf(lines: Line[]): Section[] {
  const sections: Section[] = [];
  for (const line of lines) {
    const current = sections.at(-1);
    // Inside an update, an indented marker is a line of context.
    const marker = current?.verb === 'Update' ? line.text.trimEnd() : line.text.trim();
    const [, verb, path = ''] = HEADER.exec(marker) ?? [];
    if (verb) sections.push({ header: line, verb, path: path.trim(), body: [] });
    else if (current) current.body.push(line);
    else if (marker !== '' && !marker.startsWith('*** Environment ID:')) {
      throw badLine(line, 'should be "*** Add File: ", "*** Update File: " or "*** Delete File: "');
    }
  }
  return sections;
}

function toOperation({ header, verb, path, body }: Section): Operation {
  if (path === '') throw badLine(header, 'names no file');
  if (verb === 'Update') return toUpdate(header, path, body);
  const content = body.slice(0, body.findLastIndex(({ text }) => text.trim() !== '') + 1);
  if (verb === 'Delete') {
    if (content[0]) throw badLine(content[0], 'follows "*** Delete File", which takes no lines');
    return { kind: 'delete', path, chunks: [] };
  }
  const unmarked = content.find(({ text }) => !text.startsWith('+'));
  if (unmarked) throw badLine(unmarked, 'must start with "+", like every line of a new file');
  return { kind: 'add', path, text: content.map(({ text }) => `${text.slice(1)}\n`).join('') };
}

function toUpdate(header: Line, path: string, body: Line[]): Operation {
  const moveTo = /^\*\*\* Move to:(.+)$/.exec(body[0]?.text.trimEnd() ?? '')?.[1]?.trim();
  const chunks = chunksOf(moveTo === undefined ? body : body.slice(1));
  if (chunks.length === 0 && moveTo === undefined) throw badLine(header, 'is followed by no chunk');
  if (chunks.some(({ lines }) => lines.length === 0)) throw badLine(header, 'has an empty chunk');
  return { kind: 'update', path, chunks, moveTo };
}

function chunksOf(body: Line[]): Chunk[] {
  const chunks: Chunk[] = [];
  const openChunk = (): Chunk => {
    const chunk = { anchors: [], lines: [] };
    chunks.push(chunk);
    return chunk;
  };
  for (const line of body) {
    const current = chunks.at(-1);
    const marker = line.text.trimEnd();
    if (marker === '@@' || marker.startsWith('@@ ')) {
      const chunk = current?.lines.length === 0 ? current : openChunk();
      if (marker !== '@@') chunk.anchors.push(marker.slice(3));
    } else if (marker === '*** End of File' && current) {
      current.isAtEnd = true;
    } else if (line.text !== '' || (current && !current.isAtEnd)) {
      const chunkLine = toChunkLine(line.text);
      if (!chunkLine) throw badLine(line, 'must start with a space, "-", "+" or "@@"');
      if (current?.isAtEnd) throw badLine(line, 'follows "*** End of File"');
      (current ?? openChunk()).lines.push(chunkLine);
    }
  }
  return chunks;
}

function badLine({ number, text }: Line, problem: string): Failure {
  return invalidPatch(`Line ${number} of the patch (${shorten(text, 100)}) ${problem}.`);
}
