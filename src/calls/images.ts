import { Mutex } from 'async-mutex';
import type { Sharp } from 'sharp';
import { SECOND } from '../lib/durations.js';
import { builtFile } from '../lib/install.js';
import type { ReplyImage } from '../lib/reply.js';
import { run } from '../os/run.js';

/** Models scale larger images down anyway, so sending one only wastes time. */
const MAX_SIDE = 1568;
const MAX_INPUT_PIXELS = 100_000_000;
/** A progressive or interlaced picture is decoded whole, at up to eight bytes a pixel. */
const MAX_IN_PROCESS_PIXELS = 16_000_000;
const TIME_LIMIT_MS = 40 * SECOND;

const largePictures = new Mutex();

export interface Size {
  width: number;
  height: number;
}

export interface ScaledImage extends ReplyImage, Size {
  original: Size;
}

/** Rotates an image upright, and scales it down to a size that a model can use. */
export async function scaleImage(source: Buffer, maxSide: number = MAX_SIDE): Promise<ScaledImage> {
  const { autoOrient: original } = await (await open(source)).metadata();
  const data =
    original.width * original.height <= MAX_IN_PROCESS_PIXELS
      ? await resize(source, maxSide)
      : await largePictures.runExclusive(() => resizeInChildProcess(source, maxSide));
  const { width, height } = await (await open(data)).metadata();
  return { data, mimeType: 'image/jpeg', width, height, original };
}

export async function resize(source: Buffer, maxSide: number): Promise<Buffer> {
  return (await open(source))
    .resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 80 })
    .toBuffer();
}

/** A child process frees its memory on exit, and cannot crash the gateway by running out. */
async function resizeInChildProcess(input: Buffer, maxSide: number): Promise<Buffer> {
  const args = [builtFile('calls/image-process.js'), String(maxSide)];
  const result = await run(process.execPath, args, { input, timeoutMs: TIME_LIMIT_MS });
  if (result.status === 'ok') return result.bytes;
  throw new Error(result.stderr || `scaling it ${result.ending}`);
}

async function open(source: Buffer): Promise<Sharp> {
  const { default: sharp } = await import('sharp');
  // No picture is scaled twice, so the cache would only hold decoded pixels.
  sharp.cache(false);
  return sharp(source, { limitInputPixels: MAX_INPUT_PIXELS, autoOrient: true });
}
