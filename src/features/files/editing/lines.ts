/** A text's lines, by their offsets: an array of strings would take several times the text's size. */
export class Lines {
  readonly count: number;
  private readonly starts: Uint32Array;

  constructor(private readonly text: string) {
    let count = 0;
    for (let at = 0; at < text.length; at = this.nextStart(at)) count += 1;
    this.count = count;
    this.starts = new Uint32Array(count + 1);
    for (let line = 1, at = 0; line <= count; line += 1)
      this.starts[line] = at = this.nextStart(at);
  }

  /** A line without its ending, counting from 0. Empty outside the text. */
  at(line: number): string {
    if (line < 0) return '';
    const whole = this.slice(line, line + 1);
    if (!whole.endsWith('\n')) return whole;
    return whole.slice(0, whole.endsWith('\r\n') ? -2 : -1);
  }

  /** Lines with their endings. */
  slice(from: number, to = this.count): string {
    const { starts, text } = this;
    return text.slice(starts[from] ?? text.length, starts[to] ?? text.length);
  }

  private nextStart(at: number): number {
    return this.text.indexOf('\n', at) + 1 || this.text.length;
  }
}

/** The ending of the line at a position, else of the line before, else LF. */
export function endingNear(text: string, position: number): string {
  const next = text.indexOf('\n', position);
  const lineFeed = next === -1 ? text.lastIndexOf('\n') : next;
  return text[lineFeed - 1] === '\r' ? '\r\n' : '\n';
}
