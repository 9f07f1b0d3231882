import fc from 'fast-check';
import { expect } from 'vitest';
import type { TestClient } from './client.js';

type Reply = Awaited<ReturnType<TestClient['call']>>;

const AWKWARD = ['', ' ', '\0', '\n', '-h', '(', '[', '*', '\\', '"', '%', '\ud800', 'é文😀'];
export const awkwardText = fc.constantFrom(...AWKWARD, '__proto__', 'x'.repeat(300));
export const awkwardNumber = fc.constantFrom(0, -1, 1.5, 2 ** 31, 2 ** 53 - 1);

/** Mostly one of the values that work, so that a call gets past its first checks. */
export function mostly<Value>(values: Value[], otherwise: fc.Arbitrary<unknown> = awkwardText) {
  return fc.oneof(
    { arbitrary: fc.constantFrom(...values), weight: 3 },
    { arbitrary: otherwise, weight: 1 },
  );
}

export function sometimes(values: fc.Arbitrary<unknown>) {
  return fc.oneof(fc.constant(undefined), fc.constant(undefined), values);
}

interface Trial {
  client: TestClient;
  tool: string;
  inputs: fc.Arbitrary<object>;
  runs: number;
  /** What a refusal must leave as it was. */
  state?: () => unknown;
  /** By default, every failure. */
  isRefusal?: (reply: Reply) => boolean;
}

/** Seeded. It also fails if the inputs are so poor that hardly any call does its work. */
export async function expectCleanAnswers({ client, tool, inputs, state, ...trial }: Trial) {
  const { isRefusal = (reply: Reply) => reply.isError } = trial;
  const numRuns = Number(process.env.PROPERTY_RUNS ?? trial.runs);
  let successes = 0;
  let comparisons = 0;
  const answersCleanly = fc.asyncProperty(inputs, async (input) => {
    const before = await state?.();
    const reply = await client.call(tool, input);
    expect(reply.text).not.toMatch(/^error=(internal|desktop_interrupted)\b/);
    // A browser step may run out of its own short time, with the same code.
    expect(reply.text).not.toContain('The call did not finish in time');
    expect(reply.text.length).toBeLessThanOrEqual(20_000);
    if (state && isRefusal(reply)) {
      expect(before).toBeDefined();
      expect(await state()).toEqual(before);
      comparisons++;
    }
    if (!reply.isError) successes++;
  });
  await fc.assert(answersCleanly, { seed: 1, numRuns, endOnFailure: true });
  expect(successes).toBeGreaterThanOrEqual(Math.min(numRuns, trial.runs) / 5);
  if (state) expect(comparisons, 'refusals whose state was compared').toBeGreaterThan(0);
}
