import type { Jobs } from '../../jobs/jobs.js';
import { MAX_EVENT_BYTES, parseEvent, type BridgeEvent } from './messages.js';

const NEWLINE = 0x0a;

/** Reads the events in a bridge's output as it grows. */
export class EventReader {
  private offset = 0;
  private isAtLineStart = true;

  constructor(
    private readonly jobs: Jobs,
    private readonly jobId: string,
  ) {}

  /** Returns the events that have arrived since the last call. */
  read(): BridgeEvent[] {
    const { log } = this.jobs.output(this.jobs.get(this.jobId));
    const events: BridgeEvent[] = [];
    while (this.offset < log.size) {
      const { start, bytes } = log.read(this.offset, MAX_EVENT_BYTES);
      const length = bytes.lastIndexOf(NEWLINE) + 1;
      const isStillBeingWritten = length === 0 && start + bytes.length >= log.size;
      if (isStillBeingWritten || bytes.length === 0) break;
      const lines = bytes.toString('utf8', 0, length).split('\n');
      // A read that starts in mid-line starts in Codex's text, which could imitate an event.
      if (!this.isAtLineStart || start !== this.offset) lines.shift();
      events.push(...lines.flatMap((line) => parseEvent(line) ?? []));
      this.offset = start + (length || bytes.length);
      this.isAtLineStart = length > 0;
    }
    return events;
  }
}
