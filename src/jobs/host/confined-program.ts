import { writeFileSync } from 'node:fs';
import { Runner } from '../../sandbox/runner.js';
import { type NetworkReport, type SandboxSpec, socketFolder } from '../../sandbox/spec.js';
import type { JobPaths } from '../paths.js';
import type { JobSpec } from '../protocol.js';

let runner: Runner | undefined;
process.once('exit', () => runner?.close());

/** Returns the job rewritten to start in its sandbox, and a function that closes the sandbox. */
export async function confine(
  job: JobSpec,
  sandbox: SandboxSpec,
  paths: JobPaths,
): Promise<{ spec: JobSpec; close(): void }> {
  function store(report: NetworkReport): void {
    try {
      writeFileSync(paths.networkFile(job.id), JSON.stringify(report));
    } catch (error) {
      console.error(error);
    }
  }
  runner ??= new Runner(socketFolder(paths.homeRoot));
  const confined = await runner.confine(
    sandbox,
    { ...job, isTerminal: job.input === 'terminal' },
    store,
  );
  return {
    spec: { ...job, argv: confined.argv, env: confined.env },
    close: () => confined.close(),
  };
}

export async function publishedPorts(): Promise<number[]> {
  return (await runner?.publishedPorts()) ?? [];
}
