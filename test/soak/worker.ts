import { setTimeout as sleep } from 'node:timers/promises';
import { parseFacts, postRpc } from '../support/client.js';
import { oauthClient } from '../support/oauth.js';
import type { Site } from '../support/site.js';

export const PAGE_BYTES = 64 * 1024;
export const MARKER = 'END\n';

type Outcome = { facts: Record<string, string>; text: string } | 'lost';

/** One client that edits, runs jobs and refreshes, and remembers what it was told had happened. */
export async function createWorker(
  site: Site,
  publicUrl: string,
  name: string,
  random: () => number,
) {
  const oauth = oauthClient({ settings: site.settings, url: publicUrl });
  const connection = await oauth.connect(['mcp:read', 'mcp:write', 'mcp:patch', 'mcp:shell']);
  let { access, refreshToken } = connection;
  const acknowledged = {
    lines: [] as string[],
    changeIds: [] as string[],
    jobs: [] as string[],
    refreshes: 0,
  };
  const faults: string[] = [];
  let isFinishing = false;

  /** A request that the tunnel swallowed is given up, as a real client gives it up. */
  const inTime = <Value>(work: Promise<Value>) =>
    Promise.race([work, sleep(15_000, undefined, { ref: false })]).catch(() => undefined);

  async function refresh() {
    const answer = await inTime(connection.refresh(refreshToken));
    if (answer?.status === 200) {
      ({ access_token: access, refresh_token: refreshToken } = answer.body);
      acknowledged.refreshes++;
    } else if (answer?.status === 400 || answer?.status === 401) {
      faults.push(`${name} would have to consent again: ${answer.body.error}`);
    }
  }

  async function call(tool: string, input: object): Promise<Outcome> {
    const response = await inTime(
      postRpc(publicUrl, access, 'tools/call', { name: tool, arguments: input }),
    );
    if (response?.status === 401) await refresh();
    const body = response?.status === 200 && (await inTime(response.json()));
    if (!body) return sleep(200, 'lost');
    const text: string = body.result.content[0].text;
    const facts = parseFacts(text.split('\n')[0]);
    if (facts.error) faults.push(`${name}: ${tool}: ${text}`);
    if (facts.change_id) acknowledged.changeIds.push(facts.change_id);
    return { facts, text };
  }

  async function callUntilAnswered(tool: string, input: object) {
    for (;;) {
      const outcome = await call(tool, input);
      if (outcome !== 'lost') return outcome;
    }
  }

  async function editSharedFile(step: string) {
    const outcome = await call('edit_file', {
      path: 'shared.txt',
      edits: [{ old_text: MARKER, new_text: `${step}\n${MARKER}` }],
    });
    if (outcome !== 'lost' && outcome.facts.change_id) acknowledged.lines.push(step);
  }

  async function overwriteOwnFile() {
    const path = `${name}.page`;
    if ((await call('read_file', { path, limit: 1 })) === 'lost') return;
    const letter = String.fromCharCode(97 + Math.floor(random() * 26));
    await call('write_file', { path, mode: 'overwrite', content: letter.repeat(PAGE_BYTES) });
  }

  async function runJob(step: string) {
    const cmd = `sleep 0.3; echo ${step} >> ${name}.jobs; exit 3`;
    let { facts } = await callUntilAnswered('exec_command', {
      cmd,
      request_id: step,
      yield_time_ms: 100,
    });
    while (facts.status === 'running') {
      ({ facts } = await callUntilAnswered('read_job', {
        job_id: facts.job_id,
        yield_time_ms: 5000,
      }));
    }
    if (facts.exit_code === '3') acknowledged.jobs.push(step);
    else faults.push(`${name}: job ${step} ended with ${JSON.stringify(facts)}`);
  }

  async function work() {
    const actions = [
      editSharedFile,
      editSharedFile,
      editSharedFile,
      overwriteOwnFile,
      runJob,
      refresh,
    ];
    for (let count = 0; !isFinishing; count++) {
      await actions[Math.floor(random() * actions.length)](`${name}-${count}`);
      await sleep(random() * 500);
    }
    await callUntilAnswered('workspace_info', {});
  }

  return { name, acknowledged, faults, work, finish: () => void (isFinishing = true) };
}
