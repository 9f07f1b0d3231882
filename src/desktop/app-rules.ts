import { Refusal } from '../lib/failure.js';
import { OWN_PAGE_MARK } from '../lib/page-title.js';
import { matchExactly } from '../policy/patterns.js';
import type { PolicyRules } from '../policy/schema.js';
import type { AppWindow } from './driver.js';

export type Use = 'see' | 'act';
type Known = Pick<AppWindow, 'names' | 'title' | 'pages'> & { dialog?: boolean };

/** Program names, window classes and display names, on all three systems. */
const BUILT_IN_DENIALS = Object.entries({
  'a password manager': `1password*, *bitwarden*, *keepass*, lastpass*, dashlane*, enpass*, nordpass*,
    proton?pass*, keeper*, roboform*, keychain access, passwords*, *seahorse*, *kwallet*,
    org.gnome.world.secrets, secrets, authy*, *authenticator*`,
  'a system authentication prompt': `*polkit*, *policykit*, pinentry*, *askpass*, gcr-prompter,
    gnome-shell, securityagent, coreautha, loginwindow, universalaccessauthwarn,
    usernotificationcenter, consent, credentialuibroker, credential dialog*, logonui, lockapp`,
  'a terminal': `*terminal*, *xterm, *rxvt*, *konsole, kgx, org.gnome.console, *ptyxis, *tilix,
    terminator, terminology, alacritty, kitty, *wezterm*, foot, footclient, *ghostty, st,
    st-256color, guake, *yakuake, tilda, sakura, iterm*, *warp, hyper, tabby, termius, cmd, conhost,
    openconsole, consolewindowclass, command prompt, *powershell*, pwsh, mintty, putty, conemu*`,
  'an AI chat app': `chatgpt*, claude*, codex, *copilot*, gemini, perplexity*, grok, deepseek, poe,
    lm?studio, ollama*, msty`,
}).map(([kind, patterns]) => ({ kind, matches: matcher(patterns) }));

const isSettings = matcher(`system settings, system preferences, systemsettings*, settings,
  *control-center*, control panel, *-settings*, sechealthui, windows security, regedit, mmc,
  dconf-editor`);
const isBrowserName = matcher('*chrom*, *firefox*, *edge*, safari*, brave*, opera*, vivaldi*, arc');

const isChromium = matcher('*chrom*, msedge, microsoft-edge*, brave*');
/** These browsers add their name to a page's title, but not to a name that was given to the window. */
const CHROMIUM_TITLE = /\b(Chrome|Chromium|Edge|Brave)\b/;
const CHAT_PAGE =
  /(^|[-–—|] )(ChatGPT|Claude|(Google )?Gemini|(Microsoft )?Copilot|Perplexity)($| [-–—|])/;

/** Decides which apps may be seen and used. */
export class AppRules {
  /** `ownAddresses` are the endings of Gatehouse's hosts, such as `:8787` or its public name. */
  constructor(
    private readonly lists: PolicyRules['desktop'],
    private readonly ownAddresses: string[] = [],
  ) {}

  /** Why the app is off limits, or undefined if it is not. */
  denialReason(app: Known, use: Use): string | undefined {
    const { title } = app;
    const names = app.names.map(plainName);
    const allow = this.lists.allow.map(plainName);
    if (this.showsOwnPage(app)) return "it shows one of Gatehouse's own pages";
    if (isListed(names, this.lists.deny.map(plainName))) return 'it is in desktop.deny';
    if (allow.length > 0 && !isListed(names, allow)) return 'it is not in desktop.allow';
    if (isBrowser(app) && CHAT_PAGE.test(title)) return 'it shows an AI chat';
    if (names.some((name) => allow.includes(name))) return undefined;

    if (hidesItsPage(app))
      return 'it is a browser window whose title does not tell which page it shows';
    const denial = BUILT_IN_DENIALS.find(({ matches }) => names.some(matches));
    if (denial) return `it is ${denial.kind}`;
    const changesSettings = use === 'act' && names.some(isSettings);
    return changesSettings ? 'system settings can be seen but not changed' : undefined;
  }

  permits(app: Known, use: Use): boolean {
    return this.denialReason(app, use) === undefined;
  }

  require(app: Known, use: Use): void {
    const denialReason = this.denialReason(app, use);
    if (!denialReason) return;
    throw new Refusal(
      'app_denied',
      `The policy denies this app: ${denialReason}. Ask the owner to do this themselves.`,
    );
  }

  /** A page with no title, its source and its DevTools window are all titled by its address. */
  private showsOwnPage(app: Known): boolean {
    const isAddressIn = (title: string): boolean =>
      this.ownAddresses.some((address) =>
        title
          .split(address)
          .slice(1)
          .some((rest) => /^(\W|$)/.test(rest)),
      );
    return [app.title, ...(app.pages ?? [])].some(
      (title) => title.includes(OWN_PAGE_MARK) || (isBrowser(app) && isAddressIn(title)),
    );
  }
}

export function isBrowser({ names }: Pick<Known, 'names'>): boolean {
  return names.map(plainName).some(isBrowserName);
}

function hidesItsPage({ names, title, pages, dialog }: Known): boolean {
  // On macOS the window system's titles never hold the browser's name.
  if (process.platform === 'darwin' || pages?.length !== 0 || dialog) return false;
  return names.map(plainName).some(isChromium) && !CHROMIUM_TITLE.test(title);
}

export function plainName(name: string): string {
  const lower = name.trim().toLowerCase();
  return lower.replace(/\.(exe|app|desktop)$/, '').replace(/^\.|[\\/]/g, '_');
}

function isListed(names: string[], patterns: string[]): boolean {
  if (patterns.includes('*')) return true;
  const globs = patterns.filter(Boolean);
  return globs.length > 0 && names.some(matchExactly(globs));
}

function matcher(patterns: string): (name: string) => boolean {
  return matchExactly(patterns.split(/,\s+/));
}
