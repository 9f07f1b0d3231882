import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SETTING_NAMES } from '../../src/config/schema.js';
import { loadSettings } from '../../src/config/settings.js';
import { temporaryFolder } from '../support/cleanup.js';
import { createSite } from '../support/site.js';

function load(content: string | Buffer, environment: Record<string, string> = {}) {
  const home = temporaryFolder();
  writeFileSync(join(home, '.env'), content);
  return loadSettings({ GATEHOUSE_HOME: home, ...environment });
}

test('.env.example documents every setting, and is valid with every line switched on', () => {
  const example = readFileSync('.env.example', 'utf8');
  const documented = [...example.matchAll(/^# GATEHOUSE_(\w+)=/gm)].map(([, name]) => name);
  expect(documented.toSorted()).toEqual(SETTING_NAMES.toSorted());
  expect(load(example.replaceAll('# GATEHOUSE_', 'GATEHOUSE_')).resource).toBe(
    'https://gate.example.com/mcp',
  );
});

test.each([
  ['CRLF', '# mine\r\nGATEHOUSE_PORT=9001\r\nGATEHOUSE_TUNNEL=quick\r\n'],
  ['CR', '# mine\rGATEHOUSE_PORT=9001\rGATEHOUSE_TUNNEL=quick\r'],
  [
    'a Windows-1252 comment',
    Buffer.from('# José\nGATEHOUSE_PORT=9001\nGATEHOUSE_TUNNEL=quick', 'latin1'),
  ],
  ['a BOM', '\ufeffGATEHOUSE_PORT=9001\nGATEHOUSE_TUNNEL=quick'],
  ['UTF-16', Buffer.from('\ufeffGATEHOUSE_PORT=9001\r\nGATEHOUSE_TUNNEL=quick', 'utf16le')],
  [
    'quotes, spaces and comments',
    'export GATEHOUSE_PORT = "9001" # port\n  GATEHOUSE_TUNNEL=\'quick\'  ',
  ],
  ['other letter case', 'gatehouse_port=9001\nGatehouse_Tunnel=Quick'],
])('a .env with %s works like a clean one', (_name, content) => {
  expect(load(content)).toMatchObject({ PORT: 9001, TUNNEL: 'quick' });
});

test.each(['C:\\new\\rel\\tools.exe', '"C:\\new\\rel\\tools.exe"', "'C:\\new\\rel\\tools.exe'"])(
  'keeps the Windows path %s',
  (path) => {
    expect(load(`GATEHOUSE_SHELL=${path}`).SHELL).toBe('C:\\new\\rel\\tools.exe');
  },
);

test.each([
  'https://Gate.example.com/',
  'https://gate.example.com/mcp',
  'https://gate.example.com:443',
])('reads %s as one issuer', (url) => {
  expect(load(`GATEHOUSE_PUBLIC_URL=${url}`).issuer).toBe('https://gate.example.com');
});

test.each([
  ['GATEHOUSE_PROT=1', 'GATEHOUSE_PROT is not a setting. Did you mean GATEHOUSE_PORT?'],
  ['PORT=1', 'Did you mean GATEHOUSE_PORT?'],
  ['GATEHOUSE_PORT=70000', 'GATEHOUSE_PORT must be a whole number from 1 to 65535'],
  ['GATEHOUSE_PORT=8790', 'must differ'],
  ['GATEHOUSE_TUNNEL=ngrok', 'GATEHOUSE_TUNNEL must be one of'],
  ['GATEHOUSE_PUBLIC_URL=http://gate.example.com', 'GATEHOUSE_PUBLIC_URL must be an https://'],
  ['GATEHOUSE_PUBLIC_URL=https://example.com/gate', 'must have no path'],
  ['GATEHOUSE_GITHUB_CLIENT_ID=abc', 'GATEHOUSE_GITHUB_LOGINS'],
  ['\nGATEHOUSE_PORT 9001', 'line 2'],
])('refuses %j by name', (content, message) => {
  expect(() => load(content)).toThrow(message);
});

test("the environment wins, and the working directory's .env is never read", async () => {
  expect(load('GATEHOUSE_PORT=9001', { GATEHOUSE_PORT: '9002' }).PORT).toBe(9002);
  const site = await createSite();
  site.write({ '.env': 'GATEHOUSE_NONSENSE=1' });
  expect((await site.cli(['status'], { cwd: site.workspace })).exitCode).toBe(0);
  const refused = await site.cli(['status'], { env: { GATEHOUSE_NONSENSE: '1' } });
  expect([refused.exitCode, refused.stderr]).toEqual([
    1,
    expect.stringContaining('GATEHOUSE_NONSENSE'),
  ]);
});

test('a path in Windows-1252 is refused, not misread', () => {
  const content = Buffer.from('GATEHOUSE_SHELL=C:\\José\\pwsh.exe', 'latin1');
  expect(() => load(content)).toThrow('line 1, is not UTF-8');
});

test.each([
  ['GATEHOUSE_ADMIN_PORT', 65_535],
  ['GATEHOUSE_ACCESS_TOKEN_SECONDS', 86_400],
  ['GATEHOUSE_REFRESH_GRACE_SECONDS', 86_400],
])('%s may reach %i, and no more', (name, limit) => {
  const load = (value: number) => () =>
    loadSettings({ GATEHOUSE_HOME: temporaryFolder(), [name]: String(value) });
  expect(load(limit)).not.toThrow();
  expect(load(limit + 1)).toThrow(new RegExp(`${name} must be .* to ${limit}`));
});
