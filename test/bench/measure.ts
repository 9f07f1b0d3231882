import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export function median(values: number[]) {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];
}

export async function milliseconds(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes each side's figure in turn, after a warm-up round, and gives the medians. */
export async function interleave<Side extends string>(
  rounds: number,
  sides: Record<Side, () => Promise<number>>,
) {
  const names = Object.keys(sides) as Side[];
  const figures = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      const figure = await sides[name]();
      if (round > 0) figures.get(name)?.push(figure);
    }
  }
  return Object.fromEntries([...figures].map(([name, all]) => [name, median(all)])) as Record<
    Side,
    number
  >;
}

/** Resident memory, on Linux. */
export function residentMegabytes(pid: number | undefined) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** How far the processes' memory rose above its starting level while the work ran. */
export async function extraMegabytes(pids: (number | undefined)[], work: () => Promise<unknown>) {
  const total = () => pids.reduce<number>((sum, pid) => sum + residentMegabytes(pid), 0);
  const before = total();
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, total())), 10);
  await work().finally(() => clearInterval(sampler));
  return Math.max(peak, total()) - before;
}

type Target = { atMost: number } | { atLeast: number };

/** Prints a figure beside its target. A miss fails the run, after every figure has been printed. */
export function expectFigure(
  measure: string,
  figure: number,
  unit: string,
  target: Target,
  basis = '',
) {
  const isMet = 'atMost' in target ? figure <= target.atMost : figure >= target.atLeast;
  const goal = 'atMost' in target ? `at most ${target.atMost}` : `at least ${target.atLeast}`;
  console.log(
    `${isMet ? 'met   ' : 'MISSED'} ${measure}: ${figure.toFixed(2)}${unit} (${goal}${unit}) ${basis}`,
  );
  expect.soft(isMet, measure).toBe(true);
}
