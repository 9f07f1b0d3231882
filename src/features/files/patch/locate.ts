import { Failure } from '../../../lib/failure.js';
import { NoMatch, quote } from '../editing/closest-text.js';
import type { Lines } from '../editing/lines.js';
import { type Fits, LineIndex } from './line-index.js';
import type { Chunk, ChunkLine } from './operations.js';

export interface Placed {
  /** The first line that the chunk covers, from 0. */
  start: number;
  lines: ChunkLine[];
  /** A sentence for the reply, if the match was not exact. */
  note?: string;
}

/** Finds a file's chunks one after another, each below the last. */
export class Locator {
  private readonly index: LineIndex;
  private cursor = 0;
  /** How far the last hunk of a unified diff was from where it said. */
  private drift = 0;
  private readonly passedAnchors = new Set<string>();

  constructor(private readonly lines: Lines) {
    this.index = new LineIndex(lines);
  }

  /** `label` names the chunk in errors. */
  place(chunk: Chunk, label: string): Placed {
    const isAnchored = this.passAnchors(chunk.anchors, label);
    let { lines } = chunk;
    if (oldBlock(lines).length === 0) return { start: this.insertionPoint(chunk, label), lines };

    let fits = this.find(lines, chunk, isAnchored);
    if (fits.starts.length === 0 && oldBlock(lines).at(-1) === '') {
      lines = withoutBlankEnd(lines);
      if (oldBlock(lines).length === 0) return { start: this.lines.count, lines };
      fits = this.find(lines, chunk, isAnchored);
    }
    if (fits.starts.length === 0) throw this.noMatch(oldBlock(lines), chunk, label);

    const start = this.choose(fits.starts, chunk, isAnchored, label);
    this.cursor = start + oldBlock(lines).length;
    this.drift = start - (chunk.near ?? start);
    const note =
      fits.leniency && `${label} matched at line ${start + 1}, ignoring ${fits.leniency}.`;
    return { start, lines, note };
  }

  /** True if the cursor now stands just below an anchor. */
  private passAnchors(anchors: string[], label: string): boolean {
    let isAnchored = false;
    for (const anchor of anchors) {
      const [line] = this.index.find([anchor], this.cursor).starts;
      // Two chunks in one class or function both name it.
      if (line === undefined && this.passedAnchors.has(anchor)) continue;
      if (line === undefined) throw this.noMatch([anchor], {}, `The @@ line of ${lower(label)}`);
      this.passedAnchors.add(anchor);
      this.cursor = line + 1;
      isAnchored = true;
    }
    return isAnchored;
  }

  private insertionPoint({ near }: Chunk, label: string): number {
    if (near === undefined) return this.lines.count;
    const start = near + this.drift;
    if (start >= this.cursor && start <= this.lines.count) return (this.cursor = start);
    throw new Failure(
      'no_match',
      `${label} is out of order, or past the end of the file. Nothing was changed.`,
    );
  }

  private find(lines: ChunkLine[], { isAtEnd, near = 0 }: Chunk, isAnchored: boolean): Fits {
    const block = oldBlock(lines);
    const earliest = isAtEnd ? this.lines.count - block.length : 0;
    const from = (line: number): Fits =>
      this.index.find(block, Math.max(line, earliest), near + this.drift);
    const fits = from(this.cursor);
    // A chunk may repeat its anchor as its first line.
    return fits.starts.length === 0 && isAnchored ? from(this.cursor - 1) : fits;
  }

  private choose(starts: number[], { near }: Chunk, isAnchored: boolean, label: string): number {
    const [first = 0] = starts;
    if (near !== undefined) {
      const gap = (start: number): number => Math.abs(start - near - this.drift);
      return starts.reduce((best, start) => (gap(start) < gap(best) ? start : best));
    }
    const followsOn = this.cursor > 0 && first === this.cursor;
    if (starts.length === 1 || isAnchored || followsOn) return first;
    throw new Failure(
      'ambiguous_match',
      `${label} fits at lines ${starts.map((start) => start + 1).join(', ')}. Nothing was changed. Add context lines, or an "@@ <line above it>" anchor.`,
    );
  }

  private noMatch(block: string[], { isAtEnd }: Partial<Chunk>, label: string): Failure {
    const [elsewhere] = this.index.find(block, 0).starts;
    if (elsewhere !== undefined) {
      const place = isAtEnd
        ? 'is not the end of the file'
        : 'is not below the chunk or anchor before';
      return new Failure(
        'no_match',
        `${label} fits only at line ${elsewhere + 1}, which ${place}. Nothing was changed. Give chunks in file order, without overlap.`,
      );
    }
    const message = `${label} does not match. Nothing was changed. It expects:\n${quote(block)}`;
    return new NoMatch(message, this.lines, block);
  }
}

function oldBlock(lines: ChunkLine[]): string[] {
  return lines.filter(({ mark }) => mark !== '+').map(({ text }) => text);
}

/** Writers often take a file's last line break for an empty line. */
function withoutBlankEnd(lines: ChunkLine[]): ChunkLine[] {
  const lastOld = lines.findLastIndex(({ mark }) => mark !== '+');
  const lastNew = lines.findLastIndex(({ mark }) => mark !== '-');
  return lines.flatMap((line, index): ChunkLine[] => {
    if (index === lastNew && line.text === '') return [];
    if (index !== lastOld) return [line];
    return line.mark === ' ' ? [{ mark: '+', text: '' }] : [];
  });
}

function lower(label: string): string {
  return label.charAt(0).toLowerCase() + label.slice(1);
}
