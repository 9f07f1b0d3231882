import { Mutex } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import type { Limits } from '../../config/limits.js';
import { MINUTE, SECOND } from '../../lib/durations.js';
import { run } from '../../os/run.js';
import { Failure } from '../../lib/failure.js';
import { builtFile } from '../../lib/install.js';

const MAX_TEXT_MEGABYTES = 16;
const MAX_TEXT_BYTES = MAX_TEXT_MEGABYTES * 1024 ** 2;

/** The text of PDFs, kept a while so that paging does not parse them again. */
export class PdfTexts {
  private readonly turns = new Mutex();
  private readonly recent = new LRUCache<string, Buffer>({
    maxSize: MAX_TEXT_BYTES,
    sizeCalculation: (text) => text.length + 1,
    ttl: 5 * MINUTE,
    ttlAutopurge: true,
  });

  constructor(private readonly limits: Pick<Limits, 'pdfMs'>) {}

  read(key: string, load: () => Buffer, signal: AbortSignal): Promise<Buffer> {
    return this.turns.runExclusive(async () => {
      const text = this.recent.get(key) ?? (await extractText(load(), this.limits.pdfMs, signal));
      this.recent.set(key, text);
      return text;
    });
  }
}

/** In a process of its own, where a hostile file cannot stall the gateway or fill its memory. */
async function extractText(pdf: Buffer, timeoutMs: number, signal: AbortSignal): Promise<Buffer> {
  const script = builtFile('features/files/pdf-process.js');
  const { status, bytes } = await run(process.execPath, ['--max-old-space-size=512', script], {
    input: pdf,
    maxBytes: MAX_TEXT_BYTES,
    timeoutMs,
    signal,
  });
  if (status === 'ok') return bytes;
  if (status === 'too_large' || status === 'timeout') {
    const cause =
      status === 'too_large'
        ? `The PDF holds over ${MAX_TEXT_MEGABYTES} MB of text`
        : `Reading the PDF took over ${timeoutMs / SECOND} seconds`;
    throw new Failure('too_large', `${cause}. Split it into parts.`);
  }
  throw new Failure(
    'unreadable_pdf',
    'The PDF is damaged or needs a password. Save an unprotected copy and read that.',
  );
}
