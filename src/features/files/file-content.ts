import { Mutex } from 'async-mutex';
import { scaleImage } from '../../calls/images.js';
import type { Reply } from '../../lib/reply.js';
import { Failure, messageOf } from '../../lib/failure.js';
import { type ByteSource, memorySource } from './byte-source.js';
import { encodingOf } from './encoding.js';
import type { PdfTexts } from './pdf.js';
import { type PageRequest, readPage } from './text-page.js';

/** As in git, a NUL byte this early marks a binary file. */
const SNIFFED_BYTES = 8000;
const MAX_DOCUMENT_MEGABYTES = 50;
const PICTURE_TYPES = /^image\/(a?png|jpeg|gif|webp|avif|tiff)$/;

/** Pictures take turns, and each is loaded only when its turn comes. */
const pictures = new Mutex();

export interface ContentRequest extends PageRequest {
  encoding?: string;
}

export interface OpenFile {
  source: ByteSource;
  /** Names this file in this version. */
  key: string;
}

/** A file in the form that a model can use: a page of text, a picture, or just its type. */
export async function readContent(
  { source, key }: OpenFile,
  request: ContentRequest,
  pdfs: PdfTexts,
): Promise<Reply> {
  const head = source.read(0, SNIFFED_BYTES);
  if (head.toString('latin1', 0, 5) === '%PDF-') {
    const text = await pdfs.read(key, () => readWhole(source), request.signal);
    const page = await readPage(memorySource(text), 'utf-8', request);
    return { ...page, facts: { type: 'application/pdf', ...page.facts } };
  }

  const encoding = encodingOf(head, request.encoding);
  if (encoding.startsWith('utf-16') || !head.includes(0))
    return readPage(source, encoding, request);

  const { fileTypeFromBuffer } = await import('file-type');
  const type = (await fileTypeFromBuffer(head))?.mime ?? 'application/octet-stream';
  if (PICTURE_TYPES.test(type)) {
    return pictures.runExclusive(() => {
      request.signal.throwIfAborted();
      return readPicture(readWhole(source), type);
    });
  }
  return {
    facts: { type, binary: true },
    text: 'A binary file, not shown. If it is UTF-16 text, pass encoding=utf-16le.',
  };
}

function readWhole(source: ByteSource): Buffer {
  if (source.size <= MAX_DOCUMENT_MEGABYTES * 1024 ** 2) return source.read(0, source.size);
  throw new Failure(
    'too_large',
    `Pictures and PDFs are read up to ${MAX_DOCUMENT_MEGABYTES} MB. Make a smaller copy.`,
  );
}

async function readPicture(bytes: Buffer, type: string): Promise<Reply> {
  const image = await scaleImage(bytes).catch((error: unknown) => {
    if (messageOf(error).includes('exceeds pixel limit')) {
      throw new Failure(
        'too_large',
        'Pictures are read up to 100 megapixels. Make a smaller copy.',
      );
    }
    throw new Failure(
      'unreadable_image',
      `The picture is damaged (${messageOf(error)}). Save it again as PNG or JPEG.`,
    );
  });
  const { original } = image;
  return {
    facts: {
      type,
      pixels: `${original.width}x${original.height}`,
      shown: `${image.width}x${image.height}`,
    },
    images: [image],
  };
}
