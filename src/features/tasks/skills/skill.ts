import { z } from 'zod';
import { Failure } from '../../../lib/failure.js';
import { didYouMean } from '../../../lib/text.js';
import { type Plan, planSchema } from '../plan.js';
import { requirePlanSize } from '../validation.js';

const PLACEHOLDER = /(?<!\$)\{\{ ?(\w+) ?\}\}/g;
const WHOLE_PLACEHOLDER = /^\{\{ ?(\w+) ?\}\}$/;
/** Arguments that are run as code, where a value spliced into the text could become code too. */
const CODE_ARGUMENTS = ['cmd', 'script'];

export const skillSchema = z.strictObject({
  description: z.string().trim().min(1).max(300),
  triggers: z.array(z.string().trim().min(1).max(100)).max(20).default([]),
  /** Each parameter's default; null if it must be given. */
  parameters: z
    .record(z.string().regex(/^\w{1,40}$/), z.unknown(), {
      error: 'a name must be up to 40 letters, digits or "_"',
    })
    .default({}),
  plan: planSchema,
});

export type SkillDefinition = z.output<typeof skillSchema>;

export interface Skill extends SkillDefinition {
  name: string;
  /** Undefined for a built-in skill. */
  savedAt?: number;
}

export function hasPlaceholders(value: unknown): boolean {
  return JSON.stringify(value).search(PLACEHOLDER) >= 0;
}

/** Refuses a placeholder that no parameter fills, or one inside code. */
export function validatePlaceholders({ plan, parameters }: SkillDefinition): void {
  mapStrings(plan, (text, key) => {
    for (const [placeholder, name = ''] of text.matchAll(PLACEHOLDER)) {
      if (!Object.hasOwn(parameters, name)) {
        throw invalid(`The plan uses ${placeholder}, which is not among the parameters.`);
      }
      if (CODE_ARGUMENTS.includes(key) && !WHOLE_PLACEHOLDER.test(text)) {
        throw invalid(`${placeholder} cannot be part of a ${key}. Pass it in argv or env.`);
      }
    }
    return text;
  });
}

/** The skill's plan with its values filled in. A value that stands alone keeps its type. */
export function instantiate(skill: Skill, given: Record<string, unknown>): Plan {
  const names = Object.keys(skill.parameters);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw invalid(`${skill.name} has no parameter "${unknown}".${didYouMean(unknown, names)}`);
  }
  const values = { ...skill.parameters, ...given };
  const missing = names.filter((name) => values[name] === null);
  if (missing.length > 0) throw invalid(`Give a value for ${missing.join(' and ')} in parameters.`);

  // Counted on the way: a large value in many places would otherwise fill the memory.
  let characters = 0;
  const valueOf = (name: string): unknown => {
    characters += asText(values[name]).length;
    requirePlanSize(characters);
    return values[name];
  };
  const filled = mapStrings(skill.plan, (text) => {
    const alone = WHOLE_PLACEHOLDER.exec(text)?.[1];
    if (alone !== undefined) return valueOf(alone);
    return text.replace(PLACEHOLDER, (_match, name: string) => asText(valueOf(name)));
  });
  return parseOrRefuse(planSchema, filled);
}

export function parseOrRefuse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw invalid(`${problems.slice(0, 5).join('; ')}. Correct this and call again.`);
}

function mapStrings(
  value: unknown,
  map: (text: string, key: string) => unknown,
  key = '',
): unknown {
  if (typeof value === 'string') return map(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map, key));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(entries.map(([name, item]) => [name, mapStrings(item, map, name)]));
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function invalid(message: string): Failure {
  return new Failure('invalid_arguments', message);
}
