import { z } from 'zod';

function lowerKeys(value: unknown, context: z.RefinementCtx): unknown {
  if (value === null) return {};
  if (typeof value !== 'object' || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  const names = entries.map(([key]) => key.toLowerCase());
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) context.addIssue(`"${repeated}" is given twice, so remove one`);
  return Object.fromEntries(entries.map(([key, item]) => [key.toLowerCase(), item]));
}

/** A mapping with known keys, in any letter case. A key with no value counts as absent. */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess(lowerKeys, z.strictObject(shape));
}

/** One of a few words, in any letter case. */
export function word<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  const lower = (value: unknown): unknown =>
    typeof value === 'string' ? value.toLowerCase() : value;
  return z.preprocess(lower, z.enum(words));
}

/** A list of strings; a single string stands for a list of one. */
export const texts: z.ZodType<string[]> = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string().min(1)),
);

const YAML_1_1_BOOLEANS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

export const toggle: z.ZodType<boolean> = z.preprocess(
  (value) =>
    typeof value === 'string' ? (YAML_1_1_BOOLEANS[value.toLowerCase()] ?? value) : value,
  z.boolean(),
);
