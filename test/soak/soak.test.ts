// `pnpm soak --kills N` runs the long form. Without it, this is the short one that CI runs.
import { mkdirSync, readdirSync, readFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { askInstance } from '../../src/health/instance.js';
import type { JournalRow } from '../../src/journal/entry.js';
import { expectFigure, median, residentMegabytes } from '../bench/measure.js';
import { lacks } from '../support/needs.js';
import { canMountIn, fillDisk, resizeDisk } from '../support/small-disk.js';
import { startTunnelled } from '../support/supervised.js';
import { type Conditions, createWorker, MARKER, PAGE_BYTES, readIfPresent } from './worker.js';

const NAMES = Array.from({ length: 6 }, (_, number) => `client${number}`);
const KILLS = Number(process.env.SOAK_KILLS ?? 12);
const SEED = 1000 * Number(process.env.SOAK_SEED ?? 1);
const DISK_MEGABYTES = 2048;
/** In each round the disk fills once, and one gateway lives long enough for its housekeeping. */
const ROUND = { kills: 12, diskFills: 3, diskFreed: 5, longLife: 9 };
/** Seldom enough that the tunnel's back-off starts afresh. */
const TUNNEL_KILL = { every: 24, at: 7 };

type SoakSite = Awaited<ReturnType<typeof startTunnelled>>;
type Worker = Awaited<ReturnType<typeof createWorker>>;

function seededRandom(seed: number) {
  const values = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 20_011 });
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

async function killAndAwait(site: SoakSite, victim: 'gateway' | 'tunnel') {
  const { pid = NaN, restarts } = (await site.status())[victim] ?? {};
  const part = () =>
    expect.poll(async () => (await site.status())[victim], { interval: 20, timeout: 90_000 });
  process.kill(pid, 'SIGKILL');
  await part().not.toMatchObject({ restarts });
  // The supervisor's own back-off would soon wait a minute between kills as frequent as these.
  if (victim === 'gateway') await askInstance(site.settings.home, 'restart');
  await part().toMatchObject({ state: 'up' });
}

function fill({ root }: SoakSite) {
  const { blocks, bfree, bsize } = statfsSync(root);
  resizeDisk(root, ((blocks - bfree) * bsize) / 2 ** 20 + 16);
  fillDisk(join(root, 'filler'));
}

function free({ root }: SoakSite) {
  resizeDisk(root, DISK_MEGABYTES);
  rmSync(join(root, 'filler'));
}

/** Everything that was acknowledged and is not there, or is there and should not be. */
function findLosses(site: SoakSite, workers: Worker[]) {
  const { database } = site.records();
  const shared = readIfPresent(site.workspace, 'shared.txt') ?? '';
  const lines = shared.split('\n');
  const linesSeen = new Set(lines);
  const rows = database.all<JournalRow>(
    "SELECT detail FROM journal WHERE outcome = 'ok' AND tool != 'read_job'",
  );
  const journalled = new Set(rows.map(({ detail }) => /change_id=(\S+)/.exec(detail ?? '')?.[1]));
  const changes = database.all<{ id: string; tool: string }>('SELECT id, tool FROM changes');
  const ofCommands = new Set(changes.filter(({ tool }) => tool === 'command').map(({ id }) => id));
  const stored = new Set(changes.map(({ id }) => id));
  const each = (find: (worker: Worker) => string[]) => workers.flatMap(find);
  const changeIds = each(({ acknowledged }) => acknowledged.changeIds);
  return {
    'edits missing': each(({ acknowledged }) =>
      acknowledged.lines.filter((line) => !linesSeen.has(line)),
    ),
    'edits made twice': lines.filter((line, index) => lines.indexOf(line) !== index),
    'files torn or out of date': [
      ...(shared.endsWith(MARKER) ? [] : ['shared.txt']),
      ...each(({ name, isPageWhole }) => (isPageWhole() ? [] : [`${name}.page`])),
    ],
    'commands lost, run twice or not undone': each(({ folder, acknowledged }) =>
      [...acknowledged.files].flatMap(([step, content]) =>
        readIfPresent(folder, step) === content ? [] : [step],
      ),
    ),
    'changes missing from the history': changeIds.filter((id) => !stored.has(id)),
    // A command's journal row is written before its change is known.
    'changes missing from the journal': changeIds.filter(
      (id) => !journalled.has(id) && !ofCommands.has(id),
    ),
    'stray files': readdirSync(site.workspace).filter(
      (name) => !/^(shared\.txt|client\d+\.page)$/.test(name),
    ),
    'damage to the database': [
      String(database.connection.pragma('integrity_check', { simple: true })),
    ].filter((verdict) => verdict !== 'ok'),
    'wrong replies': each(({ faults }) => faults),
  };
}

describe.runIf(canMountIn(import.meta.filename))('the soak', () => {
  test(
    `${NAMES.length} clients lose nothing in ${KILLS} kills and spells of a full disk`,
    { timeout: (KILLS * 15 + 300) * 1000 },
    async () => {
      const confine = lacks('bubblewrap') ? false : undefined;
      const folderOf = (workspace: string, name: string) => `${workspace}-${name}`;
      const site = await startTunnelled('token', {
        env: { GATEHOUSE_ACCESS_TOKEN_SECONDS: '20' },
        diskMegabytes: DISK_MEGABYTES,
        policy(workspace: string) {
          const own = NAMES.map((name) => folderOf(workspace, name));
          for (const folder of own) mkdirSync(folder);
          return { workspaces: [workspace, ...own].map((path) => ({ path, confine })) };
        },
      });
      const conditions: Conditions = { recovered: Promise.resolve(), diskPhase: 0, replies: 0 };
      site.write({ 'shared.txt': MARKER });
      const workers: Worker[] = [];
      for (const [number, name] of NAMES.entries()) {
        site.write({ [`${name}.page`]: 'a'.repeat(PAGE_BYTES) });
        const [folder, random] = [folderOf(site.workspace, name), seededRandom(SEED + number + 1)];
        workers.push(await createWorker(site, { name, folder, random, conditions }));
      }
      const working = Promise.all(workers.map(({ work }) => work()));

      const random = seededRandom(SEED);
      const moreReplies = (count: number) => {
        const wanted = conditions.replies + count;
        return expect
          .poll(() => conditions.replies, { interval: 5, timeout: 90_000 })
          .toBeGreaterThanOrEqual(wanted);
      };
      const kills = { gateway: 0, tunnel: 0 };
      const memory: number[] = [];
      const start = performance.now();
      const seconds = () => Math.round((performance.now() - start) / 1000);
      let failure: unknown;
      try {
        for (let kill = 0; kill < KILLS; kill++) {
          const place = kill % ROUND.kills;
          if (place === ROUND.diskFills || place === ROUND.diskFreed) {
            await moreReplies(4);
            conditions.diskPhase++;
            (place === ROUND.diskFills ? fill : free)(site);
          }
          if (place === ROUND.longLife) await sleep(1200);
          // Each gateway gets some work done, and dies in the middle of more.
          await moreReplies(2 + Math.floor(random() * 12));
          await sleep(random() * 30);
          const victim = kill % TUNNEL_KILL.every === TUNNEL_KILL.at ? 'tunnel' : 'gateway';
          const recovered = killAndAwait(site, victim);
          conditions.recovered = recovered.catch(() => {});
          await recovered;
          kills[victim]++;
          memory.push(residentMegabytes(site.child.pid ?? NaN));
          if (kill % 50 === 49) console.log(`${kill + 1} kills in ${seconds()} s`);
        }
      } catch (error) {
        // What was lost until then is reported all the same.
        failure = error;
      }
      if (conditions.diskPhase % 2 === 1) {
        conditions.diskPhase++;
        free(site);
      }
      workers.forEach(({ finish }) => finish());
      if (!failure) await working;

      const total = (count: (done: Worker['acknowledged']) => number) =>
        workers.reduce((sum, { acknowledged }) => sum + count(acknowledged), 0);
      const done = {
        edits: total(({ lines }) => lines.length),
        changes: total(({ changeIds }) => new Set(changeIds).size),
        commands: total(({ commands }) => commands),
        undos: total(({ undos }) => undos),
        refreshes: total(({ refreshes }) => refreshes),
        refusedAsFull: total(({ refusedAsFull }) => refusedAsFull),
      };
      const losses = Object.entries(findLosses(site, workers));
      const run = {
        kills,
        fullDiskSpells: conditions.diskPhase / 2,
        confined: confine !== false,
        seconds: seconds(),
      };
      console.log(
        [
          `Run: ${JSON.stringify(run)}`,
          `Acknowledged: ${JSON.stringify(done)}`,
          'Lost:',
          ...losses.flatMap(([kind, found]) => [
            `  ${kind}: ${found.length}`,
            ...found.slice(0, 20).map((one) => `    ${one}`),
          ]),
        ].join('\n'),
      );
      if (failure) throw failure;
      expect(losses.filter(([, found]) => found.length > 0)).toEqual([]);
      expect(Math.min(...Object.values(done))).toBeGreaterThan(0);

      expect(processesOf(site.root)).not.toEqual([]);
      await site.cli(['stop']);
      await expect.poll(() => processesOf(site.root)).toEqual([]);
      if (process.env.SOAK !== 'long') return;
      const [early, late] = [memory.slice(0, 10), memory.slice(-10)].map(median);
      const sizes = `${late.toFixed(0)} against ${early.toFixed(0)} MB`;
      expectFigure(
        'memory of the supervisor, late against early',
        late / early,
        '×',
        { atMost: 1.2 },
        sizes,
      );
    },
  );
});
