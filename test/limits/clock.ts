import { onTestFinished, vi } from 'vitest';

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

/** Gives a way to use up the 44 seconds of the latest call. */
export function watchCallTimer() {
  const spy = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => spy.mockRestore());
  return () => {
    const timer = spy.mock.calls.findLast(([, delay]) => delay === 44_000);
    if (!timer) throw new Error('No call has been given 44 seconds.');
    timer[0]();
  };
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
