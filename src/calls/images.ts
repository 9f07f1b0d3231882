import type { ReplyImage } from '../lib/reply.js';

/** Models scale anything larger down themselves, and it costs the connection time. */
const MAX_SIDE = 1568;
const MAX_INPUT_PIXELS = 100_000_000;

export interface Size {
  width: number;
  height: number;
}

export interface ScaledImage extends ReplyImage, Size {
  original: Size;
}

/** A picture, upright and no larger than a model can use. */
export async function scaleImage(source: Buffer, maxSide: number = MAX_SIDE): Promise<ScaledImage> {
  const { default: sharp } = await import('sharp');
  const image = sharp(source, { limitInputPixels: MAX_INPUT_PIXELS, autoOrient: true });
  const { autoOrient: original } = await image.metadata();
  const { data, info } = await image
    .resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 80 })
    .toBuffer({ resolveWithObject: true });
  return { data, mimeType: 'image/jpeg', width: info.width, height: info.height, original };
}
