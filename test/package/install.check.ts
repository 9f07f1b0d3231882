import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { create } from 'tar';
import { beforeAll, test } from 'vitest';
import { onCleanUp, temporaryFolder } from '../support/cleanup.js';
import { createSite } from '../support/site.js';

const SECRET = 'planted-secret-value';
/** What gathers in a checkout that has been used. */
const LEFTOVERS = ['.env', '.env.local', 'gatehouse.db', 'keys/signing.pem', 'logs/gateway.log'];
const PUBLISHED =
  /^(package\.json|README\.md|LICENSE|\.env\.example|dist\/.+\.js|assets\/.+|migrations\/.+\.sql|config\/.+\.(yaml|json)|deploy\/.+\.example\.yml|scripts\/(windows|macos|linux)\/.+)$/;

const scratch = temporaryFolder();
const source = join(scratch, 'source');
const sources = { 'npm pack': '', 'a git URL': `git+${pathToFileURL(source).href}` };

/** Offers this checkout's SQLite as a prebuilt binary. Another version is compiled, unoptimised. */
const SQLITE_BUILD = {
  npm_config_better_sqlite3_local_prebuilds: scratch,
  CFLAGS: '-O0',
  CXXFLAGS: '-O0',
};

function packSqlite() {
  const cwd = join('node_modules', 'better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8'));
  const system = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const file = join(scratch, `better-sqlite3-v${version}-${system}.tar.gz`);
  return create({ file, cwd, gzip: true }, ['build/Release/better_sqlite3.node']);
}

function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
    .filter((path) => !path.startsWith('node_modules/'));
}

// A copy of the working tree, with nothing built or installed.
beforeAll(async () => {
  await packSqlite();
  const listing = await execa`git ls-files -z --cached --others --exclude-standard`;
  for (const path of listing.stdout.split('\0').filter((path) => path && existsSync(path))) {
    cpSync(path, join(source, path));
  }
  const run = execa({ cwd: source });
  await run`git init --quiet`;
  await run`git add --all`;
  await run`git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet -m Copy`;
  for (const path of LEFTOVERS) {
    mkdirSync(dirname(join(source, path)), { recursive: true });
    writeFileSync(join(source, path), SECRET);
  }
  const { stdout } = await run`npm pack --json --pack-destination ${scratch}`;
  sources['npm pack'] = join(scratch, JSON.parse(stdout)[0].filename);
});

test.concurrent.for(['npm pack', 'a git URL'] as const)(
  'from %s, it holds only the product, starts and passes smoke',
  async (origin, { expect }) => {
    const prefix = join(temporaryFolder(), 'my programs é');
    const install = ['install', '--global', '--install-links', '--no-audit', '--prefix', prefix];
    await execa('npm', [...install, sources[origin]], { cwd: scratch, env: SQLITE_BUILD });
    const modules = await execa`npm root --global --prefix ${prefix}`;
    const installed = join(modules.stdout, 'gatehouse-mcp');

    const files = filesIn(installed);
    expect(files.filter((path) => !PUBLISHED.test(path) || /\.test\./.test(path))).toEqual([]);
    const holdsSecret = (path: string) => readFileSync(join(installed, path)).includes(SECRET);
    expect(files.filter(holdsSecret)).toEqual([]);
    const compiled = filesIn(join(source, 'src'))
      .filter((path) => /(?<!\.d)\.tsx?$/.test(path))
      .map((path) => `dist/${path.replace(/\.tsx?$/, '.js')}`);
    const assets = filesIn(join(source, 'assets')).map((path) => `assets/${path}`);
    expect([...compiled, ...assets].filter((path) => !files.includes(path))).toEqual([]);

    const site = await createSite();
    const program = join(prefix, process.platform === 'win32' ? '' : 'bin', 'gatehouse');
    const gatehouse = execa({ cwd: site.root, env: site.env, extendEnv: false, reject: false });
    const running = gatehouse(program, ['start']);
    onCleanUp(() => gatehouse(program, ['stop']));
    let output = '';
    for (const stream of [running.stdout, running.stderr]) {
      stream.on('data', (text) => (output += text));
    }
    await expect.poll(() => output).toContain('is running');

    const smoke = await gatehouse(program, ['smoke']);
    expect(smoke.stdout).toContain('Gatehouse works.');
    expect(smoke.exitCode).toBe(0);
    expect((await fetch(`${site.settings.adminUrl}/dashboard`)).status).toBe(200);
    // Help loads every command, so it finds an import of a package that only development has.
    expect((await gatehouse(program, ['--help'])).exitCode).toBe(0);
    await gatehouse(program, ['stop']);
    expect((await running).exitCode).toBe(0);
    expect(filesIn(installed)).toEqual(files);
  },
);
