// The stand-in cloudflared's commands that manage an account: login, create and route dns.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parse } from 'yaml';

export const ACCOUNT_COMMANDS = ['login', 'create', 'route'];

const FOLDER = join(homedir(), '.cloudflared');
const CERTIFICATE = join(FOLDER, 'cert.pem');

function fail(message) {
  console.error(message);
  process.exit(1);
}

export async function manage(edgeUrl, args) {
  const options = { config: { type: 'string' }, 'credentials-file': { type: 'string' } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [, command, ...words] = positionals;

  async function callApi(...request) {
    const body = JSON.stringify([command, ...request]);
    const answer = await (await fetch(`${edgeUrl}/account`, { method: 'POST', body })).json();
    return answer.error ? fail(`failed to ${command}: ${answer.error}`) : answer;
  }

  if (command === 'login') {
    if (existsSync(CERTIFICATE)) return console.error('You have an existing certificate.');
    console.error(`Please open the following URL and log in:\n\n${edgeUrl}/argotunnel\n`);
    await callApi();
    mkdirSync(FOLDER, { recursive: true });
    return writeFileSync(CERTIFICATE, 'stand-in certificate');
  }
  if (!existsSync(CERTIFICATE)) fail('Cannot determine default origin certificate path.');

  if (command === 'create') {
    const { tunnelId } = await callApi(words[0]);
    const file = values['credentials-file'] ?? join(FOLDER, `${tunnelId}.json`);
    const credentials = { AccountTag: 'account', TunnelSecret: 'c2VjcmV0', TunnelID: tunnelId };
    writeFileSync(file, JSON.stringify(credentials), { mode: 0o400 });
    return console.log(`Created tunnel ${words[0]} with id ${tunnelId}`);
  }

  // A tunnel that is named in the configuration file wins over the argument.
  const configFile = values.config ?? join(FOLDER, 'config.yml');
  const config = existsSync(configFile) ? parse(readFileSync(configFile, 'utf8')) : {};
  const [, tunnel, wanted] = words;
  const { hostname } = await callApi(config.tunnel ?? tunnel, wanted);
  console.error(`INF Added CNAME ${hostname} which will route to this tunnel tunnelID=${tunnel}`);
}
