// `pnpm soak` runs the long form. Without SOAK=long, this is the short one that CI runs.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JournalRow } from '../../src/journal/entry.js';
import { expectFigure, median, residentMegabytes } from '../bench/measure.js';
import { startTunnelled } from '../support/supervised.js';
import { createWorker, MARKER, PAGE_BYTES } from './worker.js';

const CLIENTS = 16;
const isLong = process.env.SOAK === 'long';
const { seconds, kills } = isLong ? { seconds: 600, kills: 50 } : { seconds: 24, kills: 4 };

function seededRandom(seed: number) {
  const values = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 5000 });
  let index = 0;
  return () => values[index++ % values.length] / 1_000_000;
}

/** Processes whose command line, environment or folder mentions the site. */
function processesOf(root: string) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const [command, environment] = ['cmdline', 'environ'].map((file) =>
          readFileSync(`/proc/${pid}/${file}`, 'utf8'),
        );
        return (command + environment).includes(root) ? [command] : [];
      } catch {
        return [];
      }
    });
}

test.runIf(process.platform === 'linux')(
  `${CLIENTS} clients lose nothing while the gateway and the tunnel are killed ${kills} times`,
  { timeout: (seconds + 400) * 1000 },
  async () => {
    const site = await startTunnelled('token', { env: { GATEHOUSE_ACCESS_TOKEN_SECONDS: '20' } });
    const read = (name: string) =>
      existsSync(join(site.workspace, name))
        ? readFileSync(join(site.workspace, name), 'utf8')
        : '';
    site.write({ 'shared.txt': MARKER });
    const workers = [];
    for (let number = 0; number < CLIENTS; number++) {
      site.write({ [`client${number}.page`]: 'a'.repeat(PAGE_BYTES) });
      workers.push(
        await createWorker(site, site.publicUrl, `client${number}`, seededRandom(number + 1)),
      );
    }
    const working = Promise.all(workers.map(({ work }) => work()));

    const random = seededRandom(100);
    const memory: Record<'supervisor' | 'gateway', number>[] = [];
    const start = performance.now();
    for (let kill = 0; kill < kills; kill++) {
      await sleep(
        Math.max(0, start + ((kill + random()) * seconds * 1000) / kills - performance.now()),
      );
      const victim = random() < 0.6 ? 'gateway' : 'tunnel';
      await expect
        .poll(async () => (await site.status())[victim]?.state, { timeout: 90_000 })
        .toBe('up');
      const status = await site.status();
      const { pid = NaN, restarts } = status[victim] ?? {};
      if (victim === 'gateway')
        memory.push({ supervisor: residentMegabytes(status.pid), gateway: residentMegabytes(pid) });
      process.kill(pid, 'SIGKILL');
      await expect.poll(async () => (await site.status())[victim]?.restarts).not.toBe(restarts);
    }
    await sleep(Math.max(0, start + seconds * 1000 - performance.now()));
    workers.forEach(({ finish }) => finish());
    await working;

    expect(workers.flatMap(({ faults }) => faults)).toEqual([]);
    const lines = read('shared.txt').split('\n');
    const linesSeen = new Set(lines);
    expect(lines.slice(-2).join('\n')).toBe(MARKER);
    expect(linesSeen.size).toBe(lines.length);
    const rows = site
      .records()
      .database.all<JournalRow>("SELECT detail FROM journal WHERE outcome = 'ok'");
    const journalled = new Set(rows.map(({ detail }) => /change_id=(\S+)/.exec(detail ?? '')?.[1]));
    for (const { name, acknowledged } of workers) {
      expect(acknowledged.lines.filter((line) => !linesSeen.has(line))).toEqual([]);
      expect(acknowledged.changeIds.filter((id) => !journalled.has(id))).toEqual([]);
      expect(read(`${name}.jobs`).split('\n').filter(Boolean)).toEqual(acknowledged.jobs);
      const page = read(`${name}.page`);
      expect(page === page[0].repeat(PAGE_BYTES), `${name}.page is whole`).toBe(true);
    }
    expect(
      readdirSync(site.workspace).filter(
        (name) => !/^(shared\.txt|client\d+\.(page|jobs))$/.test(name),
      ),
    ).toEqual([]);

    expect(processesOf(site.root)).not.toEqual([]);
    await site.cli(['stop']);
    await expect.poll(() => processesOf(site.root)).toEqual([]);

    const total = (count: (done: (typeof workers)[number]['acknowledged']) => number) =>
      workers.reduce((sum, { acknowledged }) => sum + count(acknowledged), 0);
    const done = {
      changes: total((it) => it.changeIds.length),
      jobs: total((it) => it.jobs.length),
      refreshes: total((it) => it.refreshes),
    };
    expect(Math.min(...Object.values(done))).toBeGreaterThan(0);
    if (!isLong) return;
    console.log({ ...done, seconds: Math.round((performance.now() - start) / 1000) });
    for (const part of ['supervisor', 'gateway'] as const) {
      const samples = memory.map((sample) => sample[part]);
      const [early, late] = [samples.slice(0, 10), samples.slice(-10)].map(median);
      expectFigure(
        `memory of the ${part}, late against early`,
        late / early,
        '×',
        { atMost: 1.2 },
        `${late.toFixed(0)} against ${early.toFixed(0)} MB`,
      );
    }
  },
);
