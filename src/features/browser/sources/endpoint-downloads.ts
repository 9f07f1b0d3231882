import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { Failure } from '../../../lib/failure.js';
import { createPrivateFolder } from '../../../os/private-files.js';
import type { SendCommand } from '../site-guard.js';
import type { Download, DownloadStart } from './source.js';

/** Sends an endpoint's downloads to a folder of ours while any of its tabs is controlled. */
export class EndpointDownloads {
  private readonly endings = new LRUCache<string, (state: string) => void>({ max: 100 });

  constructor(
    private readonly folder: string,
    private readonly send: SendCommand,
  ) {}

  async divert(): Promise<void> {
    createPrivateFolder(this.folder);
    await this.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath: this.folder,
      eventsEnabled: true,
    });
  }

  async restore(): Promise<void> {
    await this.send('Browser.setDownloadBehavior', { behavior: 'default' });
  }

  onProgress(progress: unknown): void {
    const { guid, state } = progress as { guid: string; state: string };
    if (state !== 'inProgress') this.endings.get(guid)?.(state);
  }

  follow({ guid, suggestedFilename }: DownloadStart): Download {
    const path = join(this.folder, basename(guid));
    const ending = new Promise<string>((resolve) => this.endings.set(guid, resolve));
    return {
      name: suggestedFilename,
      file: async () => {
        if ((await ending) === 'completed') return path;
        throw new Failure('download_failed', 'The download was cancelled or broke off. Try again.');
      },
      discard: async () => {
        await this.send('Browser.cancelDownload', { guid }).catch(() => undefined);
        await ending;
        await rm(path, { force: true });
      },
    };
  }
}
