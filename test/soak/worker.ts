import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callAdmin } from '../../src/owner/client.js';
import { parseFacts, postRpc } from '../support/client.js';
import { oauthClient } from '../support/oauth.js';
import type { Site } from '../support/site.js';

export const PAGE_BYTES = 64 * 1024;
export const MARKER = 'END\n';

/** What the test does to the site, as far as a worker must know it. */
export interface Conditions {
  /** Settles once what was killed is back. */
  recovered: Promise<unknown>;
  /** Rises when the disk fills and again when it is freed, so it is odd while the disk is full. */
  diskPhase: number;
  replies: number;
}

interface Answer {
  facts: Record<string, string>;
  text: string;
}

export function readIfPresent(...path: string[]) {
  return existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : undefined;
}

/**
 * One client that edits, runs commands, undoes them and refreshes, and remembers what it was told
 * had happened. Its commands work in a workspace of its own, so that it knows what undo must give.
 */
export async function createWorker(
  site: Site & { publicUrl: string },
  {
    name,
    folder,
    random,
    conditions,
  }: { name: string; folder: string; random: () => number; conditions: Conditions },
) {
  const oauth = oauthClient({ settings: site.settings, url: site.publicUrl });
  const connection = await oauth.connect(['mcp:read', 'mcp:write', 'mcp:patch', 'mcp:shell']);
  let { access, refreshToken } = connection;
  const acknowledged = {
    lines: [] as string[],
    changeIds: [] as string[],
    /** What each command's own file must hold: nothing, once the command has been undone. */
    files: new Map<string, string | undefined>(),
    commands: 0,
    undos: 0,
    refreshes: 0,
    refusedAsFull: 0,
  };
  /** The letters that the page may hold: the last acknowledged one, and those sent since. */
  let pageLetters = ['a'];
  const faults: string[] = [];
  let isFinishing = false;

  /** A request that the tunnel swallowed is given up, as a real client gives it up. */
  const inTime = <Value>(work: Promise<Value>) =>
    Promise.race([work, sleep(20_000, undefined, { ref: false })]).catch(() => undefined);
  const wasFullSince = (phase: number) => phase % 2 === 1 || conditions.diskPhase !== phase;

  async function refresh() {
    const answer = await inTime(connection.refresh(refreshToken));
    if (answer?.status === 200) {
      ({ access_token: access, refresh_token: refreshToken } = answer.body);
      acknowledged.refreshes++;
    } else if (answer?.status === 400 || answer?.status === 401) {
      faults.push(`${name} would have to consent again: ${answer.body.error}`);
    }
  }

  /** Undefined if no answer came. An error is a fault, unless it is expected or the disk was full. */
  async function call(
    tool: string,
    input: object,
    expected: string[] = [],
  ): Promise<Answer | undefined> {
    await conditions.recovered;
    const phase = conditions.diskPhase;
    const response = await inTime(
      postRpc(site.publicUrl, access, 'tools/call', { name: tool, arguments: input }),
    );
    if (response?.status === 401) await refresh();
    const body = response?.status === 200 && (await inTime(response.json()));
    if (!body) return sleep(50, undefined);
    conditions.replies++;
    const text: string = body.result.content[0].text;
    const facts = parseFacts(text.split('\n')[0]);
    const mayBeRefused = wasFullSince(phase) && !tool.startsWith('read_');
    // A command that would overwrite a file asks first while the disk is too full to save that file.
    const asksAsFull =
      tool === 'exec_command' && facts.approval_id && text.includes('disk nearly full');
    if (mayBeRefused && (asksAsFull || /^(disk_full|disk_error)$/.test(facts.error)))
      acknowledged.refusedAsFull++;
    else if (facts.error && !expected.includes(facts.error))
      faults.push(`${name}: ${tool}: ${text}`);
    // Left waiting, these would soon reach the limit of open approvals.
    if (asksAsFull)
      await callAdmin(site.settings, `approvals/${facts.approval_id}/deny`, {
        method: 'POST',
      }).catch(() => {});
    if (facts.change_id && !facts.error) acknowledged.changeIds.push(facts.change_id);
    return { facts, text };
  }

  async function callUntilAnswered(tool: string, input: object) {
    for (;;) {
      const answer = await call(tool, input);
      if (answer) return answer;
    }
  }

  async function editSharedFile(step: string) {
    const answer = await call('edit_file', {
      path: 'shared.txt',
      edits: [{ old_text: MARKER, new_text: `${step}\n${MARKER}` }],
    });
    if (answer && !answer.facts.error) acknowledged.lines.push(step);
  }

  async function overwriteOwnFile() {
    const path = `${name}.page`;
    const phase = conditions.diskPhase;
    if (!(await call('read_file', { path, limit: 1 }))) return;
    if (!pageLetters.includes(readIfPresent(site.workspace, path)?.[0] ?? '')) {
      faults.push(`${path} lost an acknowledged overwrite`);
    }
    const letter = String.fromCharCode(97 + Math.floor(random() * 26));
    pageLetters.push(letter);
    const input = { path, mode: 'overwrite', content: letter.repeat(PAGE_BYTES) };
    // On a full disk the read may not have been noted.
    const answer = await call('write_file', input, wasFullSince(phase) ? ['stale'] : []);
    if (answer && !answer.facts.error) pageLetters = [letter];
  }

  async function runCommand(step: string) {
    const phase = conditions.diskPhase;
    const before = readIfPresent(folder, 'last');
    const cmd = `echo ${step} >> ${step} && sleep 0.1 && echo ${step} > last && exit 3`;
    const input = { cmd, workdir: folder, request_id: step, yield_time_ms: 100 };
    let { facts, text } = await callUntilAnswered('exec_command', input);
    while (facts.status === 'running') {
      const wait = { job_id: facts.job_id, yield_time_ms: 5000 };
      ({ facts, text } = await callUntilAnswered('read_job', wait));
    }
    if (facts.exit_code === '3') {
      acknowledged.commands++;
      acknowledged.files.set(step, `${step}\n`);
    }
    // The reply says so when a full disk has kept a command from running, or from being recorded.
    if (wasFullSince(phase) || /The disk is full/.test(text)) return;
    if (facts.exit_code !== '3' || !facts.change_id) faults.push(`${step} ended with ${text}`);
    else if (random() < 0.5) await undoCommand(step, facts.change_id, before);
  }

  async function undoCommand(step: string, change_id: string, before: string | undefined) {
    let mayBeUndone = false;
    for (;;) {
      const expected = ['approval_required', ...(mayBeUndone ? ['already_undone'] : [])];
      const answer = await call('undo', { change_id }, expected);
      const { error, approval_id } = answer?.facts ?? {};
      if (!answer) mayBeUndone = true;
      else if (!error || error === 'already_undone') break;
      else if (error === 'approval_required') {
        // The change of a job that outlived a gateway may hold the owner's edits, so it asks.
        await callAdmin(site.settings, `approvals/${approval_id}/approve`, {
          method: 'POST',
        }).catch(() => {});
      } else if (error.startsWith('disk_')) await sleep(300);
      else return void acknowledged.files.delete(step);
    }
    acknowledged.undos++;
    acknowledged.files.set(step, undefined);
    if (readIfPresent(folder, 'last') !== before) {
      faults.push(`undoing ${step} did not bring back what it overwrote`);
    }
  }

  async function work() {
    const actions = [
      editSharedFile,
      editSharedFile,
      overwriteOwnFile,
      runCommand,
      runCommand,
      refresh,
    ];
    for (let count = 0; !isFinishing; count++) {
      await conditions.recovered;
      await actions[Math.floor(random() * actions.length)](`${name}-${count}`);
      await sleep(random() * 100);
    }
    await callUntilAnswered('workspace_info', {});
  }

  function isPageWhole() {
    const page = readIfPresent(site.workspace, `${name}.page`);
    return pageLetters.some((letter) => page === letter.repeat(PAGE_BYTES));
  }

  const finish = () => void (isFinishing = true);
  return { name, folder, acknowledged, faults, work, finish, isPageWhole };
}
