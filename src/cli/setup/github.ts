import { checkGitHub, gitHubCallback } from '../../health/settings-checks.js';
import { Failure } from '../../lib/failure.js';
import { askSetting } from './questions.js';
import type { Step, Wizard } from './wizard.js';

export const gitHubStep: Step = {
  title: 'GitHub sign-in',
  options: ['githubClientId', 'githubLogins'],
  inspect({ settings }) {
    if (settings.GITHUB_CLIENT_ID) {
      const logins = settings.GITHUB_LOGINS.join(', ');
      if (settings.TUNNEL === 'quick') {
        return { status: 'done', summary: `For ${logins}. Give the app each new quick address.` };
      }
      return {
        status: 'done',
        summary: `For ${logins}, with the callback ${gitHubCallback(settings)}`,
      };
    }
    return hasLastingAddress({ settings })
      ? { status: 'optional', summary: 'Off: a PIN from this computer guards each new connection.' }
      : {
          status: 'done',
          summary: 'Off: it needs a lasting public address. A PIN guards each new connection.',
        };
  },
  async run(wizard) {
    const { ask, options, settings } = wizard;
    const isWanted =
      settings.GITHUB_CLIENT_ID !== undefined ||
      (hasLastingAddress(wizard) &&
        (await ask.confirm('Require your GitHub account as well as the PIN?', false)));
    if (!isWanted) return;
    ask.tell(
      `Register an OAuth app at ${settings.GITHUB_URL}/settings/applications/new`,
      `  Homepage URL                ${settings.issuer}`,
      `  Authorization callback URL  ${gitHubCallback(settings)}`,
    );
    const changes = {
      GITHUB_CLIENT_ID: await askSetting(wizard, 'GITHUB_CLIENT_ID', {
        message: "The app's client ID",
        option: ['--github-client-id', options.githubClientId],
      }),
      GITHUB_CLIENT_SECRET: await askSetting(wizard, 'GITHUB_CLIENT_SECRET', {
        message: 'Its client secret',
      }),
      GITHUB_LOGINS: await askSetting(wizard, 'GITHUB_LOGINS', {
        message: 'Your GitHub user name',
        option: ['--github-logins', options.githubLogins],
      }),
    };
    const { state, summary } = await checkGitHub(wizard.preview(changes));
    if (state === 'fault') {
      throw new Failure(
        'invalid_answer',
        `${summary} They were not saved. Copy them again, and rerun "gatehouse setup".`,
      );
    }
    if (state === 'warning') ask.tell(summary);
    wizard.save(changes);
  },
};

function hasLastingAddress({ settings }: Pick<Wizard, 'settings'>): boolean {
  return settings.TUNNEL === 'cloudflare' || settings.TUNNEL === 'external';
}
