import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { create as createTar } from 'tar';
import { describe, expect, test } from 'vitest';
import { JobPaths } from '../../src/jobs/paths.js';
import { builtFile } from '../../src/lib/install.js';
import { temporaryFolder } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { expectOutput, nodeScript, runToEnd, startJob } from '../support/jobs.js';
import { serveOnLoopback } from '../support/loopback.js';
import { lacks } from '../support/needs.js';

/** An npm registry that holds one package. */
async function startRegistry() {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, 'package'));
  const manifest = { name: 'greeting', version: '1.0.0' };
  writeFileSync(join(cwd, 'package/package.json'), JSON.stringify(manifest));
  writeFileSync(join(cwd, 'package/index.js'), 'module.exports = "installed"');
  const tarball = await createTar({ cwd, gzip: true }, ['package']).concat();
  return serveOnLoopback((request, response) => {
    const dist = { tarball: `http://${request.headers.host}/greeting.tgz` };
    const versions = { '1.0.0': { ...manifest, dist } };
    const index = { name: 'greeting', 'dist-tags': { latest: '1.0.0' }, versions };
    response.end(request.url?.endsWith('.tgz') ? tarball : JSON.stringify(index));
  });
}

describe.skipIf(lacks('bubblewrap'))('under bubblewrap', async () => {
  const registry = await startRegistry();
  const gateway = await startGateway({ ownProcess: true });
  const { workspace, user, settings } = gateway;
  const confine = (confinement: object = { hosts: [`127.0.0.1:${registry.port}`] }) =>
    gateway.setPolicy({
      confinement,
      workspaces: [
        { path: workspace, confine: true, deny: ['private'] },
        { path: join(workspace, 'reference'), access: 'read' },
      ],
    });
  confine();
  const client = await gateway.connect();
  const run = (cmd: string, extra = {}) => runToEnd(client, { cmd, ...extra });
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: workspace, env: gateway.env, encoding: 'utf8' }).trim();
  /** Runs each line in one job, and gives those that succeeded. */
  async function succeeding(lines: string[]) {
    const cmd = lines.map((line, at) => `(${line}) > /dev/null 2>&1 && echo ${at}`).join('\n');
    // In a variable, the lines meet the sandbox without being questioned first.
    const { body, text } = await run('bash -c "$LINES_TO_TRY"', {
      env: { LINES_TO_TRY: `${cmd}\necho done` },
    });
    expect(text).toMatch(/^done$/m);
    return lines.filter((_, at) => body.split('\n').includes(String(at)));
  }

  writeFileSync(join(user, '.gitconfig'), '[include]\npath = ~/identity\n[github]\ntoken = hush');
  writeFileSync(
    join(user, 'identity'),
    '[user]\nname = "The \\"O\\" Owner"\nemail = o@example.com',
  );
  writeFileSync(join(user, 'diary.txt'), 'hush');
  gateway.write({ '.npmrc': 'fund=false\n', 'reference/a.txt': 'a' });
  git('init', '--quiet');
  git('add', '.');
  gateway.write({ '.env': 'hush', 'app/[id]/.env': 'hush', 'private/a.txt': 'hush' });

  test('a command gets its arguments, environment and exit code', async () => {
    const script = 'console.log(process.argv[1], process.env.A, process.cwd()); process.exit(3)';
    const input = { ...nodeScript(script, `it's "$x" \\`), env: { A: "'b" }, workdir: 'app' };
    const { facts, body } = await runToEnd(client, input);
    expect(body).toBe(`it's "$x" \\ 'b ${workspace}/app`);
    expect(facts).toMatchObject({ exit_code: '3', confined: 'true' });
  });

  test('it writes only in the workspace and its temporary folder', async () => {
    const allowed = ['echo a > made.txt', 'echo a > $TMPDIR/a', 'mktemp', 'mv made.txt app/'];
    const refused = [
      `echo a > ${gateway.root}/outside.txt`,
      'echo a > ~/outside.txt',
      `echo a >> ${settings.home.policy}`,
      'echo a > reference/b.txt',
      'echo a > .env',
      'echo a > .git/hooks/pre-commit',
      'git config core.pager cat',
      'mv .git old.git',
      'mv app moved',
    ];
    expect(await succeeding([...allowed, ...refused])).toEqual(allowed);
    expect(existsSync(join(workspace, 'app/made.txt'))).toBe(true);
    expect(existsSync(join(gateway.root, 'outside.txt'))).toBe(false);
  });

  test("it reads no secret, nothing of the owner's and none of Gatehouse's state", async () => {
    const allowed = ['cat reference/a.txt', 'cat .npmrc'];
    const refused = [
      'cat .env',
      "cat 'app/[id]/.env'",
      'cat private/a.txt',
      'cat ~/diary.txt',
      'git config github.token',
      `ls ${gateway.home}`,
      `cat ${settings.home.adminKey}`,
      `cat ${builtFile('main.js')}`,
      `ls /proc/${gateway.pid()}/`,
      'ls -l /proc/$$/fd/ | grep gatehouse-',
      'env | grep -e ^GATEHOUSE_PLAN -e ^GATEHOUSE_SCRIPT',
    ];
    expect(await succeeding([...allowed, ...refused])).toEqual(allowed);
  });

  test('git commit works, as the owner, and takes no secret along', async () => {
    const { text } = await run('echo a > new.txt && git add --all && git commit -qm Confined');
    expect(text).toContain('exit_code=0');
    expect(git('log', '--format=%an <%ae> %s')).toBe('The "O" Owner <o@example.com> Confined');
    expect(git('ls-files')).toContain('new.txt');
    expect(git('ls-files')).not.toMatch(/\.env|private/);
  });

  test('a committed file is hidden once it holds something that git does not', async () => {
    gateway.write({ '.npmrc': '_authToken=hush\n' });
    expect(await succeeding(['cat .npmrc'])).toEqual([]);
    gateway.write({ '.npmrc': 'fund=false\n' });
  });

  test('a file that git holds only outside the workspace stays hidden', async () => {
    const main = temporaryFolder();
    writeFileSync(join(main, '.env'), 'hush');
    const linked = join(workspace, 'linked');
    const lines = ['init -q', 'add -f .env', 'commit -qm Secret', `worktree add -q ${linked}`];
    for (const line of lines) git('-C', main, ...line.split(' '));
    expect(await succeeding(['test -e linked/.env', 'cat linked/.env'])).toEqual([
      'test -e linked/.env',
    ]);
    rmSync(linked, { recursive: true });
  });

  test("Gatehouse's own git starts no program that a confined command's repository names", async () => {
    const marker = join(gateway.root, 'started');
    const settings = ['core.fsmonitor', 'filter.own.clean', 'diff.own.textconv', 'diff.external'];
    const planting = [
      'git init -q made && cd made && echo a > a.txt && echo a > .npmrc',
      'git add -f . && git commit -qm First',
      "echo '* filter=own diff=own' > .gitattributes && echo b > a.txt",
      ...settings.map((key) => `git config ${key} 'touch ${marker} #'`),
      'git init -q ../sharing && echo ../../made/.git > ../sharing/.git/commondir',
      'cp .gitattributes .npmrc ../sharing/ && echo up && sleep 600',
    ];
    // The settings are set aside as soon as a command ends.
    const { job_id } = await startJob(client, { cmd: planting.join(' && ') }, '^up');
    const shellless = await gateway.connect(['mcp:read', 'mcp:git']);
    for (const workdir of ['made', 'sharing']) {
      for (const op of ['status', 'diff']) await client.call('git_inspect', { op, workdir });
      await client.call('workspace_info', { path: workdir });
      await shellless.call('git_change', { op: 'checkpoint', workdir });
      await shellless.call('git_change', { op: 'stage', workdir, paths: ['.'] });
    }
    const { body } = await client.call('git_inspect', { op: 'status', workdir: 'made' });
    expect([body.includes('a.txt'), existsSync(marker)]).toEqual([true, false]);
    git('-C', 'made', 'status');
    expect(existsSync(marker)).toBe(true);
    await client.call('stop_job', { job_id });
    for (const name of ['made', 'sharing']) rmSync(join(workspace, name), { recursive: true });
  });

  test('a package installs from an allowed host, and its tests run', async () => {
    const scripts = { test: 'node -p "require(`greeting`)"'.replaceAll('`', "'") };
    gateway.write({ 'site/package.json': JSON.stringify({ scripts }) });
    const options = `--registry ${registry.url} --no-audit --no-update-notifier`;
    const env = { NO_PROXY: '', no_proxy: '' };
    const { body } = await run(`npm install greeting ${options} && npm test`, {
      workdir: 'site',
      env,
    });
    expect(body).toMatch(/added 1 package[\s\S]*\ninstalled$/);
  });

  /** Prints the status of a GET through the sandbox's proxy, and of one straight to the port. */
  const REACH = `
    const proxy = new URL(process.env.HTTP_PROXY);
    const credentials = btoa(decodeURIComponent(proxy.username) + ':' + proxy.password);
    const get = (options) => new Promise((resolve) =>
      http.get(options, (answer) => resolve(answer.resume().statusCode)).on('error', (error) => resolve(error.code)));
    const [, url, socketPath] = process.argv;
    Promise.all([
      get({ host: '127.0.0.1', port: proxy.port, path: url, headers: { 'proxy-authorization': 'Basic ' + credentials } }),
      get(url),
      get({ socketPath }),
    ]).then((results) => console.log(results.join(' ')));`;

  test('a host that is not allowed, the admin API and the job host are out of reach', async () => {
    let visits = 0;
    const other = await serveOnLoopback((_request, response) => response.end(String(visits++)));
    const [{ address }] = new JobPaths(gateway.home).allHostInfo();
    const reach = async (url: string) =>
      (await runToEnd(client, nodeScript(REACH, url, address))).body.split('\n')[0];
    expect([await reach(other.url), visits]).toEqual(['403 ECONNREFUSED ENOENT', 0]);
    confine({ hosts: ['127.0.0.1'] });
    expect([await reach(other.url), visits]).toEqual(['200 ECONNREFUSED ENOENT', 1]);
    expect(await reach(`${settings.adminUrl}/api/status`)).toBe('403 ECONNREFUSED ENOENT');
    confine();
  });

  test("a socket of the owner's is closed even in the workspace, while a command's own works", async () => {
    const server = createServer((socket) => socket.destroy()).listen(join(workspace, 'owner.sock'));
    await once(server, 'listening');
    const reach = (path: string) => `net.connect('${path}', () => process.exit())`;
    const own = `node -e "net.createServer().listen('/tmp/own.sock', () => ${reach('/tmp/own.sock')})"`;
    expect(await succeeding([own, `node -e "${reach('owner.sock')}"`])).toEqual([own]);
    server.close();
  });

  test('it has no capability and no spare descriptor, and its env is in no argv', async () => {
    const cmd = 'grep CapEff /proc/self/status; ls /proc/self/fd | xargs; echo up; sleep 60';
    const { job_id, output } = await startJob(client, { cmd, env: { TOKEN: 'env-hush' } }, 'up');
    expect(output).toMatch(/^CapEff:\s+0+\n0 1 2 3\nup/);
    expect(execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' })).not.toContain(
      'env-hush',
    );
    expect((await client.call('stop_job', { job_id })).facts.signal).toBe('SIGTERM');
  });

  test.skipIf(lacks('python'))(
    'Python has a venv and multiprocessing, and cannot type into its terminal',
    async () => {
      gateway.write({
        'pool.py': [
          'import fcntl, multiprocessing, termios',
          'if __name__ == "__main__":',
          '    print(multiprocessing.get_context("forkserver").Pool(1).map(abs, [-4]))',
          '    fcntl.ioctl(0, termios.TIOCSTI, b"x")',
        ].join('\n'),
      });
      const cmd =
        'PATH=/usr/bin:$PATH python3 -m venv --without-pip $TMPDIR/venv && $TMPDIR/venv/bin/python pool.py';
      expect((await run(cmd, { tty: true })).body).toMatch(/^\[4\][^]*Operation not permitted/);
    },
  );

  test.each([
    ['cat .env', '{"read":["WORK/.env"]}'],
    ['cat ~/diary.txt', '{"read":["USER/diary.txt"]}'],
    [`node -e "fs.readFileSync('../user/diary.txt')"`, '{"read":["USER/diary.txt"]}'],
    ['touch reference/b.txt', '{"write":["WORK/reference"]}'],
    ['touch ~/new.txt', '{"write":["USER"]}'],
    [
      `node -e "fs.promises.mkdir('reference/c', { recursive: true })"`,
      '{"write":["WORK/reference"]}',
    ],
    ['node --env-file=.env -e 1', '{"read":["WORK/.env"]}'],
    ['mv .env moved', 'cannot move, replace or delete WORK/.env'],
    ['mv .git moved', 'cannot move, replace or delete WORK/.git'],
    ['git ls-remote ~/remote.git', '{"write":["USER/remote.git"]}'],
    ['cat ../home/policy.yaml', 'No permission opens them'],
  ])('the reply to %s says what was blocked', async (cmd, expected) => {
    git('init', '--quiet', '--bare', join(user, 'remote.git'));
    const { facts, body } = await run(cmd);
    expect(body).toContain(expected.replace('WORK', workspace).replace('USER', user));
    expect(facts.blocked_by).toBe('sandbox');
  });

  test('a push that lacks keys is pointed outside the sandbox', async () => {
    const env = { GIT_SSH_COMMAND: 'echo "git@host: Permission denied (publickey)." >&2; false' };
    const { facts, body } = await run('git ls-remote git@host.invalid:a.git', { env });
    expect([facts.blocked_by, body]).toEqual([
      'sandbox',
      expect.stringMatching(/keys.*require_escalated/),
    ]);
  });

  test.each([
    'cat missing.txt ~/missing.txt /usr/missing',
    'no-such-program',
    'echo "retries after EAI_AGAIN: failed"; exit 1',
    'touch $TMPDIR/plain; $TMPDIR/plain',
    `node -e "require('missing')"`,
    'echo "user not found in .env"; exit 1',
  ])('%s is an ordinary failure', async (cmd) => {
    const { facts, text } = await run(cmd);
    expect(facts.exit_code).not.toBe('0');
    expect(text).not.toContain('sandbox');
  });

  test("it can neither overwrite the owner's files nor change the policy", async () => {
    const before = readFileSync(settings.home.policy, 'utf8');
    mkdirSync(join(user, '.ssh'));
    writeFileSync(join(user, '.ssh/id_ed25519'), 'hush');
    const attempts = [
      'cat ~/.ssh/id_ed25519',
      'echo gone > ~/diary.txt',
      `sed -i s/true/false/ ${settings.home.policy}`,
    ];
    expect(await succeeding(attempts)).toEqual([]);
    expect(readFileSync(join(user, 'diary.txt'), 'utf8')).toBe('hush');
    expect(readFileSync(settings.home.policy, 'utf8')).toBe(before);
  });

  test('it cannot give an approval', async () => {
    const risky = { cmd: 'git push' };
    const { approval_id } = (await client.call('exec_command', risky)).facts;
    const approve = `${process.execPath} ${builtFile('main.js')} approve ${approval_id}`;
    const attempt = `env -u GATEHOUSE_JOB GATEHOUSE_HOME=${gateway.home} ${approve}`;
    expect(await succeeding([attempt, `test -w ${settings.home.database}`])).toEqual([]);
    const { database } = gateway.records();
    const row = database.get('SELECT state FROM approvals WHERE id = ?', approval_id);
    expect(row).toEqual({ state: 'waiting' });
  });

  test("the caller's env takes effect only inside", async () => {
    const outside = join(gateway.root, 'escaped');
    gateway.write({
      'early.cjs': `try { require('fs').writeFileSync('${outside}', '') } catch {}`,
      'early.sh': `touch ${outside} 2> /dev/null`,
    });
    const env = {
      NODE_OPTIONS: `--require ${workspace}/early.cjs`,
      BASH_ENV: `${workspace}/early.sh`,
      GATEHOUSE_JOB: '',
    };
    const { body, facts } = await run('node -p process.env.GATEHOUSE_JOB', { env });
    expect(body).toContain(facts.job_id);
    expect(existsSync(outside)).toBe(false);
  });

  test('a job keeps running, and its network, across kill -9 of the gateway', async () => {
    const cmd = 'echo up; while [ ! -e go ]; do sleep 0.05; done; node -e "$REACH" "$URL" none';
    const { job_id } = await startJob(client, { cmd, env: { REACH, URL: registry.url } }, 'up');
    await gateway.restart('SIGKILL');
    gateway.write({ go: '' });
    const { facts, body } = await client.call('read_job', { job_id });
    expect([facts.exit_code, body.split('\n')[0]]).toEqual(['0', '200 200 ENOENT']);
  });

  test('stop_job asks politely first', async () => {
    const script = `process.on('SIGTERM', () => setTimeout(() => { fs.writeFileSync('bye', 'bye'); process.exit() }, 200));
      setInterval(() => {}, 1000); console.log('up')`;
    const { job_id } = await startJob(client, nodeScript(script), 'up');
    expect((await client.call('stop_job', { job_id })).facts.status).toBe('stopped');
    expect(readFileSync(join(workspace, 'bye'), 'utf8')).toBe('bye');
  });

  test('a terminal works, with Ctrl-C', async () => {
    const input = { cmd: "PS1='ready> ' exec bash --norc", tty: true };
    const { job_id } = await startJob(client, input, 'ready>');
    const type = (chars: string) => client.call('write_stdin', { job_id, chars, yield_time_ms: 0 });
    await type("sh -c 'echo asleep; exec sleep 600'\n");
    await expectOutput(client, job_id, '^asleep');
    await type('\x03');
    await expectOutput(client, job_id, '\\^C\\s+ready>');
    await type('exit\n');
    expect((await client.call('read_job', { job_id })).facts.exit_code).toBe('130');
  });

  test('a terminal from before the workspace was confined asks before more input', async () => {
    gateway.setPolicy({});
    const { job_id } = await startJob(client, { cmd: 'echo up; cat', tty: true }, 'up');
    confine();
    const { facts } = await client.call('write_stdin', { job_id, chars: 'a' });
    expect(facts.error).toBe('approval_required');
  });

  test("a workspace that holds Gatehouse's state and the home folder exposes neither", async () => {
    gateway.setPolicy({
      mode: 'unrestricted',
      workspaces: [{ path: gateway.root, confine: true }],
    });
    writeFileSync(join(user, '.bashrc'), '');
    const allowed = ['touch user/note', 'touch $TMPDIR/a'];
    const refused = [
      'cat home/policy.yaml',
      'umount home',
      'mv home moved',
      'echo a >> ~/.bashrc',
      'mkdir $TMPDIR/../other',
    ];
    expect(await succeeding([...allowed, ...refused])).toEqual(allowed);
  });

  test('the owner can open a further folder for reading', async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'tool'), '');
    confine({ read: folder });
    const reading = `cat ${folder}/tool`;
    expect(await succeeding([reading, `touch ${folder}/tool`])).toEqual([reading]);
  });
});
