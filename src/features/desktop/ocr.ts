import { SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { runProgram } from '../../desktop/programs.js';
import { type Capture, imageOf } from './screenshot.js';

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
