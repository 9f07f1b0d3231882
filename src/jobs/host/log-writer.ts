import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SEGMENT_BYTES = 4 * 1024 * 1024;
const KEPT_AT_EACH_END = 4;

/** Stores a job's output in segments, and drops the middle ones once there are too many. */
export class LogWriter {
  lostBytes = 0;
  private offset = 0;
  private readonly segments: string[] = [];
  private open?: { descriptor: number; start: number };

  constructor(private readonly folder: string) {}

  /** Never throws: on a full disk the command goes on, and the log has a gap. */
  write(bytes: Uint8Array): void {
    try {
      if (this.open && this.offset - this.open.start >= SEGMENT_BYTES) this.close();
      this.open ??= { descriptor: this.beginSegment(), start: this.offset };
      writeFileSync(this.open.descriptor, bytes);
    } catch {
      this.lostBytes += bytes.length;
      this.close();
    }
    this.offset += bytes.length;
  }

  close(): void {
    if (this.open) closeSync(this.open.descriptor);
    this.open = undefined;
  }

  private beginSegment(): number {
    const path = join(this.folder, `${this.offset}.log`);
    if (this.segments.length > 2 * KEPT_AT_EACH_END) {
      for (const dropped of this.segments.splice(KEPT_AT_EACH_END, 1)) rmSync(dropped);
    }
    this.segments.push(path);
    return openSync(path, 'w', 0o600);
  }
}
