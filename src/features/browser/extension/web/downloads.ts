const POLL_MS = 100;
const APPEAR_TIME_MS = 10_000;
const MAX_REMEMBERED = 100;

/** Downloads that a controlled tab began, by DevTools id. No other download can be asked for. */
const begun = new Map<string, Promise<number | undefined>>();

export function noteDownload({ guid, url }: { guid: string; url: string }): void {
  begun.set(guid, identify(url));
  for (const oldest of [...begun.keys()].slice(0, -MAX_REMEMBERED)) begun.delete(oldest);
}

export async function downloadedFile({ guid }: { guid: string }): Promise<string> {
  const id = await begun.get(guid);
  for (;;) {
    const [item] = id === undefined ? [] : await chrome.downloads.search({ id });
    if (item?.state === 'complete') return item.filename;
    if (item?.state !== 'in_progress') throw new Error('The download was cancelled or broke off.');
    await pause();
  }
}

export async function discardDownload({ guid }: { guid: string }): Promise<void> {
  const id = await begun.get(guid);
  begun.delete(guid);
  if (id === undefined) return;
  await chrome.downloads.cancel(id);
  // There is a file only if the download had finished.
  await chrome.downloads.removeFile(id).catch(() => undefined);
  await chrome.downloads.erase({ id });
}

/** Chrome does not say which tab a download came from, so it is found by its address and time. */
async function identify(url: string): Promise<number | undefined> {
  const noticedAt = Date.now();
  const startedAfter = new Date(noticedAt - APPEAR_TIME_MS).toISOString();
  const earlier = await Promise.all(begun.values());
  while (Date.now() < noticedAt + APPEAR_TIME_MS) {
    const items = await chrome.downloads.search({ startedAfter, orderBy: ['-startTime'] });
    const item = items.find(
      (candidate) =>
        [candidate.url, candidate.finalUrl].includes(url) && !earlier.includes(candidate.id),
    );
    if (item) return item.id;
    await pause();
  }
  return undefined;
}

function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
