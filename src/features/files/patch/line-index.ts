interface Pass {
  /** What it overlooks, for the reply. */
  leniency?: string;
  key: (line: string) => string;
}

/** A file's lines as one searchable text, with the offset of the break before each line. */
interface Haystack {
  text: string;
  offsets: number[];
}

export interface Fits {
  /** Line numbers from 0, rising. */
  starts: number[];
  leniency?: string;
}

const MAX_FITS_BEYOND = 10;

const PASSES: Pass[] = [
  { key: (line) => line },
  { leniency: 'trailing whitespace', key: (line) => line.trimEnd() },
  { leniency: 'indentation', key: (line) => line.trim() },
  { leniency: 'the kind of quotes, dashes and spaces', key: (line) => toAscii(line.trim()) },
];

function toAscii(line: string): string {
  return line
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/[\u00a0\u2002-\u200a\u202f\u205f\u3000]/g, ' ');
}

/** Finds runs of lines in a file: exactly if possible, else ever more leniently. */
export class LineIndex {
  private readonly haystacks = new Map<Pass, Haystack>();

  constructor(readonly lines: string[]) {}

  /** Where a block fits from `from` on, in the first pass that finds it. It stops soon after `near`. */
  find(block: string[], from: number, near = from): Fits {
    for (const pass of PASSES) {
      const { text, offsets } = this.haystackFor(pass);
      const needle = `\n${block.map(pass.key).join('\n')}\n`;
      const starts: number[] = [];
      for (let line = from, beyond = 0; beyond < MAX_FITS_BEYOND; line += 1) {
        const offset = text.indexOf(needle, offsets[line] ?? text.length);
        if (offset === -1) break;
        line = offsets.indexOf(offset, line);
        starts.push(line);
        if (line >= near) beyond += 1;
      }
      if (starts.length > 0) return { starts, leniency: pass.leniency };
    }
    return { starts: [] };
  }

  private haystackFor(pass: Pass): Haystack {
    let haystack = this.haystacks.get(pass);
    if (!haystack) {
      const keys = this.lines.map(pass.key);
      const offsets: number[] = [];
      let offset = 0;
      for (const key of keys) {
        offsets.push(offset);
        offset += key.length + 1;
      }
      haystack = { text: `\n${keys.join('\n')}\n`, offsets };
      this.haystacks.set(pass, haystack);
    }
    return haystack;
  }
}
