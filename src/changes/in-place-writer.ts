import { fstatSync, ftruncateSync, readSync, writeSync } from 'node:fs';

/**
 * Writes into a file that other programs may be appending to, and keeps what they append.
 * Every method is synchronous, so that no other work widens the gap between a check and its write.
 */
export class InPlaceWriter {
  constructor(
    private readonly descriptor: number,
    /** The same file, opened for appending. */
    private readonly appender: number,
    /** Where the part being changed ends. Whatever follows was added by others. */
    public end: number,
  ) {}

  size(): number {
    return fstatSync(this.descriptor).size;
  }

  read(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, length));
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, bytes.length, position));
  }

  /** Writes from a position up to `end`, and grows the file by the rest. */
  write(position: number, bytes: Uint8Array): void {
    const inside = this.end - position;
    this.overwrite(position, bytes.subarray(0, inside));
    this.insert(bytes.subarray(inside));
  }

  /** Adds bytes after all that the file holds, and reports where they start. */
  append(bytes: Uint8Array, onStart: (offset: number) => void): void {
    const { offset, length } = this.appendOnce(bytes);
    onStart(offset);
    this.end = offset + length;
    this.insert(bytes.subarray(length));
  }

  /**
   * Drops the bytes from a position to `end`. No system can shorten a file on condition that it has
   * not grown, so an append between the last size check and the truncation is lost.
   */
  cutTo(position: number): void {
    if (position >= this.end) return;
    let [from, to] = [this.end, position];
    for (let size = this.size(); size > from; size = this.size()) {
      const following = this.read(from, size - from);
      this.overwrite(to, following);
      from += following.length;
      to += following.length;
    }
    ftruncateSync(this.descriptor, to);
    this.end = position;
  }

  /** The system gives an append room of its own, so the file grows by one and is then put in order. */
  private insert(bytes: Uint8Array): void {
    for (let rest = bytes; rest.length > 0;) {
      const { offset, length } = this.appendOnce(rest);
      if (offset > this.end) {
        const others = this.read(this.end, offset - this.end);
        this.overwrite(this.end, Buffer.concat([rest.subarray(0, length), others]));
      }
      this.end += length;
      rest = rest.subarray(length);
    }
  }

  private appendOnce(bytes: Uint8Array): { offset: number; length: number } {
    const before = this.size();
    const length = writeSync(this.appender, bytes, 0, bytes.length, null);
    const wasAlone = this.size() === before + length;
    return { offset: wasAlone ? before : this.appenderPosition() - length, length };
  }

  /** Node cannot ask a descriptor for its position, but can count the bytes from there to the end. */
  private appenderPosition(): number {
    const scratch = Buffer.allocUnsafe(64 * 1024);
    for (let following = 0; ;) {
      const size = this.size();
      const count = readSync(this.appender, scratch, 0, scratch.length, null);
      if (count === 0) return Math.max(0, size - following);
      following += count;
    }
  }

  private overwrite(position: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.descriptor, bytes, done, bytes.length - done, position + done);
    }
  }
}
