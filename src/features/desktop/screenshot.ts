import type { Sharp } from 'sharp';
import { type ScaledImage, scaleImage } from '../../calls/images.js';
import type { Call } from '../../calls/tool.js';
import { Failure } from '../../lib/failure.js';
import { SECOND } from '../../lib/durations.js';
import { runProgram } from '../../desktop/programs.js';
import type { Desktop } from '../../desktop/desktop.js';
import type { Pixels } from '../../desktop/driver.js';
import {
  displayOf,
  type Frame,
  intersection,
  type Rect,
  toPicture,
} from '../../desktop/geometry.js';
import type { Item } from '../../desktop/outline.js';
import type { Scene } from '../../desktop/scene.js';

export interface Capture extends Frame, Pixels {
  /** True if a denied app was blacked out. */
  masked: boolean;
}

const BLACK = Buffer.from([0, 0, 0, 255]);

/** Captures from one display only, since two may differ in scale. */
export async function capture(
  desktop: Desktop,
  call: Call,
  scene: Scene,
  wanted: Rect,
): Promise<Capture> {
  const display = displayOf(wanted, scene.survey.displays);
  const region = display && intersection(wanted, display);
  if (!region) {
    throw new Failure('off_screen', 'That area is on no display. See desktop_windows for them.');
  }
  const pixels = await desktop.driver.capture(region);
  // A window may have opened or moved, or the screen locked, while the picture was taken.
  const after = await desktop.scene(call);
  if (pixels.rgba.every((byte, index) => byte === 0 || index % 4 === 3)) {
    throw new Failure(
      'blank_screen',
      'The picture is entirely black: the display is asleep, or that area is empty or protected. Ask the owner to wake the display, or read the tree.',
    );
  }
  const frame = { region, width: pixels.width, height: pixels.height };
  const denied = [...scene.deniedAreas(), ...after.deniedAreas()].flatMap(
    (rect) => toPicture(frame, rect) ?? [],
  );
  for (const rect of denied) blackOut(pixels, rect);
  return { ...frame, rgba: pixels.rgba, masked: denied.length > 0 };
}

function blackOut({ rgba, width }: Pixels, rect: Rect): void {
  for (let row = rect.y; row < rect.y + rect.height; row++) {
    const start = (row * width + rect.x) * BLACK.length;
    rgba.fill(BLACK, start, start + rect.width * BLACK.length);
  }
}

async function imageOf({ rgba, width, height }: Pixels): Promise<Sharp> {
  const { default: sharp } = await import('sharp');
  return sharp(rgba, { raw: { width, height, channels: 4 } });
}

/** Each of `labelled` gets a box and its number, counted from 1. */
export async function renderCapture(captured: Capture, labelled: Item[]): Promise<ScaledImage> {
  const image = await imageOf(captured);
  if (labelled.length > 0) image.composite([{ input: Buffer.from(labelsSvg(captured, labelled)) }]);
  return scaleImage(await image.png({ compressionLevel: 0 }).toBuffer());
}

function labelsSvg(frame: Frame, items: Item[]): string {
  const size = Math.round(12 * Math.max(1, frame.width / 1400));
  const shapes = items.map(({ bounds }, index) => {
    const box = bounds && toPicture(frame, bounds);
    if (!box) return '';
    const number = String(index + 1);
    return `<g transform="translate(${box.x} ${box.y})">
      <rect width="${box.width}" height="${box.height}" fill="none" stroke="#c00"/>
      <rect width="${size * (0.3 + 0.65 * number.length)}" height="${size}" fill="#c00"/>
      <text x="1" y="${size * 0.87}" fill="#fff">${number}</text></g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${frame.width}" height="${frame.height}"
    font-family="sans-serif" font-size="${size}">${shapes.join('')}</svg>`;
}

/** Tesseract expects print, in which letters are about twice their size on a screen. */
const ENLARGEMENT = 2;
const MAX_WIDTH = 4000;

export async function recogniseText(captured: Capture): Promise<string[]> {
  const width = Math.min(captured.region.width * ENLARGEMENT, MAX_WIDTH);
  const image = await imageOf(captured);
  const text = await runProgram({
    program: 'tesseract',
    args: ['stdin', 'stdout', '--psm', '11'],
    input: await image.resize({ width }).removeAlpha().greyscale().png().toBuffer(),
    env: { OMP_THREAD_LIMIT: '1' },
    timeoutMs: 30 * SECOND,
  });
  if (text === undefined) {
    throw new Failure(
      'ocr_failed',
      'Tesseract failed or took too long. Try a smaller region, or check that its English data is installed.',
    );
  }
  return text.split(/\r?\n/).filter((line) => line.trim());
}
