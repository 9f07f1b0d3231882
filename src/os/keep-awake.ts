import { childEnvironment } from './environment.js';

const ES_SYSTEM_REQUIRED = 0x1;
const ES_CONTINUOUS = 0x8000_0000;

/** Each holds the computer awake for as long as the program that it runs. */
const INHIBITORS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['caffeinate', '-i'],
  linux: ['systemd-inhibit', '--what=sleep', '--who=Gatehouse', '--why=A job is running'],
};

/** Keeps the computer from sleeping while idle. The hold ends with this process, however it ends. */
export class KeepAwake {
  /** Why the last hold did not work. */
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
    const { execa } = await import('execa');
    const [program, ...args] = inhibitor;
    // `cat` ends when its input closes.
    const options = { env: childEnvironment(), extendEnv: false, reject: false };
    const child = execa(program, [...args, 'cat'], options);
    void child.then(({ failed, stderr, shortMessage }) => {
      if (failed) this.problem = stderr || shortMessage;
    });
    return () => child.stdin.end();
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
