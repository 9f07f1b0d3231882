import { z } from 'zod';

const coordinate = z.int().min(-100_000).max(100_000);
const length = z.int().min(1).max(100_000);

export const rectInput = z.strictObject({
  x: coordinate,
  y: coordinate,
  width: length,
  height: length,
});

export const observeInput = z.strictObject({
  window_id: z.string().optional(),
  view: z.enum(['tree', 'changes', 'screenshot', 'ocr']).default('tree'),
  find: z.string().min(1).optional().describe('Only elements or OCR lines with this text or role'),
  ref: z.string().optional().describe("Read this element's whole text"),
  offset: z.int().min(0).optional(),
  display: z.int().min(1).optional(),
  region: rectInput.optional().describe('In desktop coordinates'),
  labels: z.boolean().optional().describe('Number the controls in a screenshot'),
});

export type ObserveInput = z.output<typeof observeInput>;
