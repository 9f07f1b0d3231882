import timers from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import { replaceBuiltIn } from './built-ins.js';

/** Stops the time limits of this length, in a gateway inside this process, until `expire()`. */
export function holdTimeouts(milliseconds: number) {
  const real = AbortSignal.timeout.bind(AbortSignal);
  const held: AbortController[] = [];
  let onHeld = () => {};
  const spy = vi.spyOn(AbortSignal, 'timeout').mockImplementation((wanted) => {
    if (wanted !== milliseconds) return real(wanted);
    held.push(new AbortController());
    onHeld();
    return held[held.length - 1].signal;
  });
  onTestFinished(() => spy.mockRestore());

  /** If none is set yet, the next one expires before any work under it can finish. */
  async function expire() {
    if (held.length === 0) await new Promise<void>((resolve) => (onHeld = resolve));
    const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    for (const controller of held.splice(0)) controller.abort(reason);
  }
  return { expire };
}

const { setTimeout: sleep } = timers;

/** As `vi.waitUntil`, which would move a faked date on at each look. */
export async function until(isMet: () => unknown) {
  for (let looks = 0; looks < 6000; looks++) {
    if (isMet()) return true;
    await sleep(5);
  }
  throw new Error(`Still not so: ${String(isMet)}`);
}

/** `reached()` waits until a timer is held, and `expire()` then lets every held one fire. */
function controlsOf(held: Map<unknown, () => void>) {
  const reached = () => until(() => held.size > 0);
  async function expire() {
    await reached();
    const due = [...held.values()];
    held.clear();
    for (const fire of due) fire();
  }
  return { reached, expire };
}

/** As `holdTimeouts`, for `setTimeout`. */
export function holdTimers(milliseconds: number) {
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const held = new Map<unknown, () => void>();
  // Not spies, so that one test can hold several lengths.
  globalThis.setTimeout = Object.assign((fire: () => void, wanted?: number, ...rest: []) => {
    if (wanted !== milliseconds) return set(fire, wanted, ...rest);
    const timer = set(() => {}, 0);
    held.set(timer, () => fire(...rest));
    return timer;
  }, set);
  globalThis.clearTimeout = (timer) => {
    held.delete(timer);
    clear(timer);
  };
  onTestFinished(() => void Object.assign(globalThis, { setTimeout: set, clearTimeout: clear }));
  return controlsOf(held);
}

/** As `holdTimeouts`, for the `setTimeout` that gives a promise, which execa uses too. */
export function holdSleeps(milliseconds: number) {
  const real = timers.setTimeout;
  const held = new Map<unknown, () => void>();
  replaceBuiltIn(timers, 'setTimeout', (wanted, value, options) => {
    if (wanted !== milliseconds) return real(wanted, value, options);
    return new Promise((resolve, reject) => {
      held.set(resolve, () => resolve(value as never));
      options?.signal?.addEventListener('abort', () => {
        held.delete(resolve);
        reject(options.signal?.reason);
      });
    });
  });
  return controlsOf(held);
}

/** Stops `performance.now()`, by which deadlines and caches go, and gives a way to move it on. */
export function stopClock() {
  let now = Math.ceil(performance.now());
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => spy.mockRestore());
  return (milliseconds: number) => void (now += milliseconds);
}

/** Sets the date ahead until the test ends. It then stands still. */
export function skipAhead(milliseconds: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds });
  onTestFinished(() => void vi.useRealTimers());
}

/**
 * For work that polls until a date, begun under `skipAhead`: it must still poll a millisecond
 * before the limit. The date is left a millisecond past it.
 */
export async function pollPast(limit: number, polls: () => number) {
  async function twoMorePolls() {
    const seen = polls();
    await until(() => polls() >= seen + 2);
  }
  await twoMorePolls();
  skipAhead(limit - 1);
  await twoMorePolls();
  skipAhead(2);
}

/** As `skipAhead(0)`, and makes `performance.now()`, which `poll` reads, follow the date. */
export function freezeClocks() {
  skipAhead(0);
  const now = vi.spyOn(performance, 'now').mockImplementation(() => Date.now());
  onTestFinished(() => now.mockRestore());
}
