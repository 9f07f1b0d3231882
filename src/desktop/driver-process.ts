import { type ChildProcess, fork } from 'node:child_process';
import { MINUTE, SECOND } from '../lib/durations.js';
import { childEnvironment } from '../os/environment.js';
import { Failure } from '../lib/failure.js';
import { builtFile } from '../lib/install.js';
import type { Driver, DriverRequest, DriverResponse } from './driver.js';

const ANSWER_MS = 20 * SECOND;
const IDLE_MS = 5 * MINUTE;
/** Every call to a frozen app holds one of the library's threads until that app wakes. */
const THREADS = '32';

interface Host {
  child: ChildProcess;
  waiting: Map<number, (response: DriverResponse) => void>;
}

/** Runs the driver in a child process, so that a hang or a native crash ends only that process. */
export class DriverProcess {
  readonly driver: Driver = {
    survey: () => this.request('survey'),
    readTree: (...args) => this.request('readTree', args),
    useElement: (...args) => this.request('useElement', args),
    useWindow: (...args) => this.request('useWindow', args),
    sendInput: (...args) => this.request('sendInput', args),
    capture: (...args) => this.request('capture', args),
    isFocusSecure: () => this.request('isFocusSecure'),
  };

  private host?: Host;
  private idleTimer?: NodeJS.Timeout;
  private lastId = 0;

  stop(): void {
    clearTimeout(this.idleTimer);
    this.host?.child.kill('SIGKILL');
    this.host = undefined;
  }

  private async request<Result>(method: keyof Driver, args: unknown[] = []): Promise<Result> {
    const { child, waiting } = (this.host ??= this.start());
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();

    const request: DriverRequest = { id: ++this.lastId, method, args };
    const watchdog = setTimeout(() => this.stop(), ANSWER_MS);
    const { result, failure } = await new Promise<DriverResponse>((resolve) => {
      waiting.set(request.id, resolve);
      child.send(request);
    });
    clearTimeout(watchdog);
    waiting.delete(request.id);
    if (failure) throw new Failure(failure.code, failure.message);
    return result as Result;
  }

  private start(): Host {
    const child = fork(builtFile('desktop/host/main.js'), {
      env: { ...childEnvironment(), UV_THREADPOOL_SIZE: THREADS },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const host: Host = { child, waiting: new Map() };
    const abandon = (): void => {
      child.kill('SIGKILL');
      if (this.host === host) this.host = undefined;
      const failure = {
        code: 'desktop_interrupted',
        message:
          'The desktop driver hung or crashed, and will start afresh. An action may have taken effect: look before repeating it.',
      };
      for (const [id, resolve] of host.waiting) resolve({ id, failure });
    };
    child.on('message', (response: DriverResponse) => host.waiting.get(response.id)?.(response));
    child.on('error', abandon).on('exit', abandon);
    return host;
  }
}
