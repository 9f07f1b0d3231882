import { existsSync } from 'node:fs';
import {
  cloudflaredMissing,
  downloadCloudflared,
  findCloudflared,
} from '../../supervisor/tunnels/programs.js';
import { createPrivateFolder } from '../../os/private-files.js';
import { createNamedTunnel } from './named-tunnel.js';
import { askPublicUrl, askSetting } from './questions.js';
import type { Changes, Wizard } from './wizard.js';

export async function ensureCloudflared(wizard: Wizard): Promise<string> {
  const installed = findCloudflared(wizard.settings);
  if (installed) return installed;
  const offer = "cloudflared is not installed. Download it from Cloudflare's GitHub releases?";
  if (!(await wizard.ask.confirm(offer, true))) throw cloudflaredMissing();
  wizard.ask.tell('Downloading…');
  createPrivateFolder(wizard.settings.home.root);
  const downloaded = await downloadCloudflared(wizard.settings);
  wizard.changed(`Saved as ${downloaded}`);
  return downloaded;
}

export async function askForCloudflare(wizard: Wizard): Promise<Changes> {
  const { ask, options, settings } = wizard;
  const program = await ensureCloudflared(wizard);
  const usual = settings.TUNNEL_TOKEN && !options.tunnelName ? 'token' : 'create';
  const method = await ask.choose(
    'Where does the tunnel come from?',
    [
      {
        value: 'create',
        label: 'Create it for me',
        hint: 'signs in to Cloudflare and adds a DNS record',
      },
      { value: 'token', label: "I have a token from Cloudflare's dashboard" },
    ],
    usual,
  );
  const PUBLIC_URL = await askPublicUrl(wizard);
  if (method === 'token') {
    ask.tell(`In the dashboard, route that hostname to the service ${settings.localUrl}.`);
    const TUNNEL_TOKEN = await askSetting(wizard, 'TUNNEL_TOKEN', {
      message: 'The tunnel token',
      validate: findTokenProblem,
    });
    return { PUBLIC_URL, TUNNEL_TOKEN, TUNNEL_CONFIG: '' };
  }
  const { issuer } = wizard.preview({ PUBLIC_URL });
  const isRouted = issuer === settings.issuer && !options.tunnelName;
  const kept =
    isRouted && settings.TUNNEL_CONFIG && existsSync(settings.TUNNEL_CONFIG)
      ? wizard.given('TUNNEL_CONFIG')
      : undefined;
  const TUNNEL_CONFIG =
    kept ?? (await createNamedTunnel(wizard, program, new URL(issuer).hostname));
  return { PUBLIC_URL, TUNNEL_CONFIG, TUNNEL_TOKEN: '' };
}

/** A token is JSON in base64. The whole command from Cloudflare's dashboard is accepted too. */
function findTokenProblem(text: string): string | undefined {
  const decoded = Buffer.from(text.replace(/^.*\s/, ''), 'base64').toString();
  if (/^\{.*"t":.*\}$/.test(decoded)) return undefined;
  return 'This is not a whole tunnel token. Copy it again; it starts with eyJ.';
}
