// The desktop driver's process. The gateway starts it on first use.
import { Failure, messageOf } from '../../lib/failure.js';
import type { Driver, DriverRequest, DriverResponse } from '../driver.js';

const CODES: Record<string, string> = {
  ActionNotSupportedError: 'unsupported',
  InvalidActionDataError: 'invalid_arguments',
  SelectorNotMatchedError: 'stale_ref',
  PermissionDeniedError: 'permission_missing',
  AccessibilityNotEnabledError: 'no_tree',
};

let driver: Promise<Driver> | undefined;

async function loadDriver(): Promise<Driver> {
  const { NativeDriver } = await import('./native-driver.js').catch((error: unknown) => {
    throw new Failure(
      'desktop_unavailable',
      `The accessibility library did not load. On Linux it needs libxkbcommon0; otherwise reinstall Gatehouse. (${messageOf(error)})`,
    );
  });
  return new NativeDriver();
}

async function answer({ id, method, args }: DriverRequest): Promise<DriverResponse> {
  try {
    const loaded = await (driver ??= loadDriver());
    const work = loaded[method].bind(loaded) as (...given: unknown[]) => Promise<unknown>;
    return { id, result: await work(...args) };
  } catch (error) {
    const kind = error instanceof Error ? error.constructor.name : '';
    const code = error instanceof Failure ? error.code : (CODES[kind] ?? 'desktop_error');
    return { id, failure: { code, message: messageOf(error) } };
  }
}

process.on('message', (request: DriverRequest) => {
  void answer(request).then((response) => process.send?.(response));
});
// An ordinary exit would wait for threads that a frozen app is holding.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
