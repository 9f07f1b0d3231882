// Makes home-26533b5.tar.gz: a home folder and its workspace, as that release left them.
// Usage: node test/upgrade/make-home.mjs <a built checkout of 26533b5>
//
// The release writes every record, through its own OAuth, MCP and admin routes. Afterwards:
// - the temporary folder's path becomes {{root}}, in the policy and the database;
// - the logs and the signing and admin keys are deleted (a gateway makes new keys);
// - the refresh token's hash becomes that of a public phrase. The approvals key is one too.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { create } from 'tar';
import { replaceInDatabase } from './relocate.mjs';

const PUBLIC_PHRASE = 'a-public-phrase-for-tests-and-no-secret-at-all';
const [URL_BASE, ADMIN] = ['http://127.0.0.1:10871', 'http://127.0.0.1:10872'];
const sha256 = (text) => createHash('sha256').update(text).digest('base64url');

const root = mkdtempSync(join(tmpdir(), 'gatehouse-'));
const [home, work] = [join(root, 'home'), join(root, 'work')];
mkdirSync(join(home, 'keys'), { recursive: true, mode: 0o700 });
mkdirSync(join(work, 'project'), { recursive: true });
writeFileSync(join(home, 'keys', 'approvals.key'), PUBLIC_PHRASE, { mode: 0o600 });
const policy = `mode: standard\nworkspaces:\n  - path: ${work}\n    deny: ['**/private/**']\n`;
writeFileSync(join(home, 'policy.yaml'), policy, { mode: 0o600 });
writeFileSync(join(work, 'small.txt'), 'café\r\nfirst\r\n');
writeFileSync(join(work, 'large.txt'), 'A line of a large file.\n'.repeat(100_000));
writeFileSync(join(work, 'project', 'kept.txt'), 'before the command\n');
writeFileSync(join(work, 'project', 'removed.txt'), 'the command removes this\n');
execFileSync('git', ['init', '--quiet', '--template=', join(work, 'project')]);

const env = {
  PATH: '/usr/bin:/bin',
  HOME: root,
  GATEHOUSE_HOME: home,
  GATEHOUSE_PORT: new URL(URL_BASE).port,
  GATEHOUSE_ADMIN_PORT: new URL(ADMIN).port,
  GATEHOUSE_NOTIFICATIONS: 'false',
};
const gateway = spawn(process.execPath, [join(process.argv[2], 'dist', 'main.js'), 'serve'], {
  env,
});
process.once('exit', () => gateway.kill());
await once(gateway.stdout, 'data');

async function ask(url, token, json) {
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const request = json ? { method: 'POST', headers, body: JSON.stringify(json) } : { headers };
  return (await fetch(url, request)).json();
}
const adminKey = readFileSync(join(home, 'keys', 'admin.key'), 'utf8').trim();
const postForm = (path, fields, headers) =>
  fetch(URL_BASE + path, {
    method: 'POST',
    body: new URLSearchParams(fields),
    headers,
    redirect: 'manual',
  });

async function connect() {
  const redirect_uri = 'http://127.0.0.1:7777/callback';
  const { client_id } = await ask(`${URL_BASE}/oauth/register`, '', {
    client_name: 'Earlier client',
    redirect_uris: [redirect_uri],
    token_endpoint_auth_method: 'none',
  });
  const challenge = { code_challenge: sha256(PUBLIC_PHRASE), code_challenge_method: 'S256' };
  const query = new URLSearchParams({
    response_type: 'code',
    client_id,
    redirect_uri,
    ...challenge,
  });
  const page = await fetch(`${URL_BASE}/oauth/authorize?${query.toString()}`);
  const [{ pin }] = await ask(`${ADMIN}/api/pins`, adminKey);
  const scopes = ['read', 'write', 'patch', 'delete', 'git', 'tasks', 'shell'];
  const consent = await postForm(
    /action="([^"]+)"/.exec(await page.text())[1],
    [['decision', 'approve'], ['pin', pin], ...scopes.map((name) => ['scope', `mcp:${name}`])],
    { cookie: page.headers.getSetCookie()[0].split(';')[0] },
  );
  const code = new URL(consent.headers.get('location')).searchParams.get('code');
  const form = { grant_type: 'authorization_code', client_id, code, redirect_uri };
  const tokens = await postForm('/oauth/token', { ...form, code_verifier: PUBLIC_PHRASE });
  return { client_id, token: (await tokens.json()).access_token };
}
const { client_id, token } = await connect();

/** Calls a tool, and gives the named fact of its reply. */
async function call(fact, name, input) {
  const message = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name, arguments: input },
  };
  const [{ text }] = (await ask(`${URL_BASE}/mcp`, token, message)).result.content;
  const value = new RegExp(`\\b${fact}=(\\S+)`).exec(text)?.[1];
  if (!value) throw new Error(`${name} gave no ${fact}: ${text}`);
  return value;
}

const writing = (id, content) => ({
  id,
  tool: 'write_file',
  arguments: { path: `${id}.txt`, content },
});
const edits = [{ old_text: 'first', new_text: 'second' }];
const cmd = 'echo changed > kept.txt; mv removed.txt moved.txt; echo "héllo from the job"; exit 3';
const facts = {
  client_id,
  refresh_token: PUBLIC_PHRASE,
  smallChange: await call('change_id', 'edit_file', { path: 'small.txt', edits }),
  largeChange: await call('change_id', 'delete_path', { path: 'large.txt' }),
  checkpoint: await call('checkpoint_id', 'git_change', { op: 'checkpoint', workdir: 'project' }),
  job: await call('job_id', 'exec_command', { cmd, workdir: 'project' }),
  task: await call('task_id', 'task_plan', {
    goal: 'Write two notes',
    steps: [writing('one', 'first note'), writing('two', 'second note')],
    criteria: [{ path: 'two.txt', contains: 'second' }],
  }),
  skill: await call('name', 'skill', {
    op: 'save',
    name: 'greet',
    description: 'Writes a greeting',
    triggers: ['say hello'],
    parameters: { who: null },
    plan: { goal: 'Greet {{who}}', steps: [writing('greeting', 'Hello, {{who}}')] },
  }),
  handoff: (
    await ask(`${ADMIN}/api/handoffs`, adminKey, {
      request_id: 'review',
      text: 'Review the menu',
      wait_ms: 0,
    })
  ).id,
  // An approval is bound to the paths of its call, so this call has none.
  waitingCall: { goal: 'A plan that waits', steps: [{ id: 'look', tool: 'workspace_info' }] },
};
const asking = `${policy}rules:\n  ask:\n    - tool: task_plan\n`;
writeFileSync(join(home, 'policy.yaml'), asking);
facts.approval = await call('approval_id', 'task_plan', facts.waitingCall);
gateway.kill('SIGINT');
await once(gateway, 'exit');

writeFileSync(join(home, 'policy.yaml'), asking.replaceAll(root, '{{root}}'));
const database = new Sqlite(join(home, 'gatehouse.db'));
database.prepare('UPDATE refresh_tokens SET hash = ?').run(sha256(PUBLIC_PHRASE));
replaceInDatabase(database, root, '{{root}}');
database.exec('VACUUM').close();
for (const path of ['logs', 'run', 'keys/signing.pem', 'keys/admin.key']) {
  rmSync(join(home, path), { recursive: true, force: true });
}
writeFileSync(join(root, 'facts.json'), JSON.stringify({ ...facts, madeAt: Date.now() }));
const file = join(import.meta.dirname, 'home-26533b5.tar.gz');
await create({ file, cwd: root, gzip: true, portable: true }, ['facts.json', 'home', 'work']);
rmSync(root, { recursive: true });
