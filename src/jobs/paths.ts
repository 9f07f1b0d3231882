import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../lib/failure.js';
import type { NetworkReport } from '../sandbox/spec.js';
import type { Ending, HostInfo } from './protocol.js';

/** The files that the gateway and the job hosts share, below Gatehouse's home. */
export class JobPaths {
  readonly hosts: string;

  constructor(readonly homeRoot: string) {
    this.hosts = join(homeRoot, 'jobs', 'hosts');
  }

  /** The folder of a job's output, in files named by the offset at which each begins. */
  folder(jobId: string): string {
    return join(this.homeRoot, 'jobs', 'output', jobId);
  }

  endingFile(jobId: string): string {
    return join(this.folder(jobId), 'ending.json');
  }

  networkFile(jobId: string): string {
    return join(this.folder(jobId), 'network.json');
  }

  hostInfoFile(hostId: string): string {
    return join(this.hosts, `${hostId}.json`);
  }

  ending(jobId: string): Ending | undefined {
    return readRecord(this.endingFile(jobId));
  }

  networkReport(jobId: string): NetworkReport | undefined {
    return readRecord(this.networkFile(jobId));
  }

  hostInfo(hostId: string): HostInfo | undefined {
    return readRecord(this.hostInfoFile(hostId));
  }

  allHostInfo(): HostInfo[] {
    const names = existsSync(this.hosts) ? readdirSync(this.hosts) : [];
    return names
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => readRecord<HostInfo>(join(this.hosts, name)) ?? []);
  }
}

/** A record that is half written, as after a power cut, counts as absent. */
function readRecord<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Value;
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}
