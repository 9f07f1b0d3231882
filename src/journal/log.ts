import { finished } from 'node:stream/promises';
import { type Logger, pino } from 'pino';
import { createStream } from 'rotating-file-stream';
import type { Settings } from '../config/settings.js';
import { messageOf } from '../lib/failure.js';
import { createPrivateFolder } from '../os/private-files.js';
import type { Redactor } from './redactor.js';

export type Log = Logger;

export interface OpenLog {
  log: Log;
  close(): Promise<void>;
}

/** JSON lines in `logs/<name>.log`: redacted, rotated at 5 MB, three older files kept. */
export function openLog(name: string, settings: Settings, redactor: Redactor): OpenLog {
  createPrivateFolder(settings.home.logs);
  const file = createStream(`${name}.log`, {
    path: settings.home.logs,
    size: '5M',
    rotate: 3,
    mode: 0o600,
  });
  // A full disk must not take the process down for the sake of its log.
  file.on('error', (error) =>
    process.stderr.write(`The log cannot be written: ${error.message}\n`),
  );

  const describe = (value: unknown): unknown =>
    value instanceof Error ? (value.stack ?? messageOf(value)) : value;
  const log = pino(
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
    {
      write(line) {
        if (file.writable) file.write(line);
      },
    },
  );
  return { log, close: () => finished(file.end()).catch(() => undefined) };
}
