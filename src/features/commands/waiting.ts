import { createContext, Script } from 'node:vm';
import type { Job } from '../../jobs/job-store.js';
import type { Jobs } from '../../jobs/jobs.js';
import { plainText } from '../../jobs/plain-text.js';
import { SECOND } from '../../lib/durations.js';
import { Failure, messageOf } from '../../lib/failure.js';

const SEARCH_BYTES = 1024 * 1024;
/** This much output is searched twice, so that a match may span two reads. */
const OVERLAP_BYTES = 4096;
const SEARCH_TIME_MS = 2 * SECOND;

const search = new Script('pattern.test(text)');

/** Waits until a terminal has printed past `offset` and then fallen silent, as at a prompt. */
export function waitUntilQuiet(
  jobs: Jobs,
  job: Job,
  offset: number,
  quietMs: number,
  waitMs: number,
): Promise<Job> {
  let last = { size: offset, at: Infinity };
  return jobs.waitUntil(job.id, waitMs, () => {
    const { size } = jobs.output(job).log;
    if (size > last.size) last = { size, at: performance.now() };
    return performance.now() - last.at >= quietMs;
  });
}

/** Looks for a pattern in a job's output as it grows. */
export class OutputSearch {
  isFound = false;
  private readonly context: { text?: string };
  private searchedTo: number;

  constructor(
    private readonly jobs: Jobs,
    source: string,
    private readonly from: number,
  ) {
    this.searchedTo = from;
    try {
      this.context = createContext({ pattern: new RegExp(source, 'm') });
    } catch (error) {
      throw new Failure('invalid_arguments', `until: ${messageOf(error)}. Escape ( [ and \\.`);
    }
  }

  scan(job: Job): boolean {
    const { log } = this.jobs.output(job);
    const giveUpAt = performance.now() + SEARCH_TIME_MS;
    while (!this.isFound && this.searchedTo < log.size && performance.now() < giveUpAt) {
      const overlap = Math.min(OVERLAP_BYTES, this.searchedTo - this.from);
      let chunk = log.read(this.searchedTo - overlap, SEARCH_BYTES);
      // The overlap ended at a gap in the log.
      if (chunk.start + chunk.bytes.length <= this.searchedTo) {
        chunk = log.read(this.searchedTo, SEARCH_BYTES);
      }
      this.searchedTo = chunk.start + Math.max(1, chunk.bytes.length);
      this.isFound = this.matches(plainText(chunk.bytes.toString()));
    }
    return this.isFound;
  }

  /** The pattern runs in a VM context, since only there can a slow one be interrupted. */
  private matches(text: string): boolean {
    this.context.text = text;
    try {
      return search.runInContext(this.context, { timeout: SEARCH_TIME_MS }) as boolean;
    } catch {
      throw new Failure('slow_pattern', 'The until pattern takes too long. Use a simpler one.');
    }
  }
}
