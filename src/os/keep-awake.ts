import { PassThrough } from 'node:stream';
import { run } from './run.js';

const ES_SYSTEM_REQUIRED = 0x1;
const ES_CONTINUOUS = 0x8000_0000;

/** Programs that prevent sleep for as long as the command that they are given runs. */
const INHIBITORS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['caffeinate', '-i'],
  linux: ['systemd-inhibit', '--what=sleep', '--who=Gatehouse', '--why=A job is running'],
};

/** Prevents idle sleep. The system drops the inhibitor when this process ends, even by a crash. */
export class KeepAwake {
  /** Why the last attempt to prevent sleep failed. */
  problem?: string;
  private release?: () => void;

  constructor(private readonly platform: NodeJS.Platform = process.platform) {}

  async set(isWanted: boolean): Promise<void> {
    if (isWanted) {
      this.release ??= await this.hold();
    } else {
      this.release?.();
      this.release = undefined;
    }
  }

  private async hold(): Promise<() => void> {
    this.problem = undefined;
    const inhibitor = INHIBITORS[this.platform];
    if (!inhibitor) return holdOnWindows();
    const [program, ...args] = inhibitor;
    // `cat` ends when its input closes.
    const input = new PassThrough();
    void run(program, [...args, 'cat'], { input }).then(({ status, stderr, ending }) => {
      if (status !== 'ok') this.problem = stderr || `${program} ${ending}`;
    });
    return () => input.end();
  }
}

async function holdOnWindows(): Promise<() => void> {
  const { default: koffi } = await import('koffi');
  const setState = koffi
    .load('kernel32.dll')
    .func('uint32_t __stdcall SetThreadExecutionState(uint32_t flags)');
  setState(ES_CONTINUOUS + ES_SYSTEM_REQUIRED);
  return () => void setState(ES_CONTINUOUS);
}
