import type { JobSpec, Screen } from '../protocol.js';

export interface Exit {
  exitCode?: number;
  signal?: string;
}

/** The first process of a job, on pipes or on a terminal. */
export interface Program {
  pid: number;
  exited: Promise<Exit>;
  /** Settles when no process holds the output open any more. */
  drained: Promise<unknown>;
  write(text: string, close?: boolean): void;
  screen?(): Promise<Screen>;
}

/** The bytes given to `onOutput` are valid only until it returns. */
export type StartProgram = (
  spec: JobSpec,
  onOutput: (bytes: Uint8Array) => void,
) => Promise<Program>;
