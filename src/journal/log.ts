import { finished } from 'node:stream/promises';
import { type Logger, pino } from 'pino';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import type { Settings } from '../config/settings.js';
import { messageOf } from '../lib/failure.js';
import { createPrivateFolder } from '../os/private-files.js';
import { isDiskFull } from '../store/spare-space.js';
import type { Redactor } from './redactor.js';

export type Log = Logger;

export interface OpenLog {
  log: Log;
  close(): Promise<void>;
}

/** JSON lines in `logs/<name>.log`: redacted, rotated at 5 MB, three older files kept. */
export function openLog(name: string, settings: Settings, redactor: Redactor): OpenLog {
  createPrivateFolder(settings.home.logs);
  let lostLines = 0;
  let file = openFile();

  function openFile(): RotatingFileStream {
    const options = { path: settings.home.logs, size: '5M', rotate: 3, mode: 0o600 } as const;
    // A full disk must not take the process down for the sake of its log.
    return createStream(`${name}.log`, options).on('error', () => {});
  }

  /** A stream that has failed stays closed, so it is replaced once the disk has space. */
  function append(line: string): void {
    if (file.errored && !isDiskFull(settings.home.logs)) {
      file = openFile();
      const lines = lostLines;
      lostLines = 0;
      // The failure may have cut a line short.
      file.write('\n');
      log.warn({ lines }, 'The log could not be written for a while, and lines are missing');
    }
    if (file.writable) file.write(line, (error) => error && lostLines++);
    else lostLines++;
  }

  const describe = (value: unknown): unknown =>
    value instanceof Error ? (value.stack ?? messageOf(value)) : value;
  const log: Log = pino(
    {
      name,
      level: settings.LOG_LEVEL,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      serializers: { err: (error: unknown) => error },
      formatters: {
        level: (level) => ({ level }),
        log: (fields) => {
          const described = Object.entries(fields).map(([key, value]) => [key, describe(value)]);
          return redactor.summarize(Object.fromEntries(described), 2000) as Record<string, unknown>;
        },
      },
      hooks: {
        logMethod(parts, write) {
          const redacted = parts.map((part) =>
            typeof part === 'string' ? redactor.summarizeText(part, 2000) : part,
          );
          write.apply(this, redacted as typeof parts);
        },
      },
    },
    { write: append },
  );
  return { log, close: () => finished(file.end()).catch(() => undefined) };
}
