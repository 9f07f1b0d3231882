import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { readEnvFile } from '../config/env-file.js';
import type { Settings } from '../config/settings.js';
import { findShell } from '../os/shells.js';
import { fault, type Finding, type HealthCheck, ok, warning } from './registry.js';

export function settingsChecks(settings: Settings): HealthCheck[] {
  const { envFile, SHELL } = settings;
  const atStart = readEnvFile(envFile);
  return [
    {
      name: 'settings',
      run: () =>
        isDeepStrictEqual(readEnvFile(envFile), atStart)
          ? ok(describeSources(envFile))
          : warning(`${envFile} has changed since the start.`, 'Run "gatehouse restart".'),
    },
    { name: 'shell', run: () => ok(`Commands run in ${findShell(SHELL)}.`) },
    { name: 'github', isOnRequest: true, run: () => checkGitHub(settings) },
  ];
}

function describeSources(envFile: string): string {
  return existsSync(envFile)
    ? `Read from the environment and ${envFile}.`
    : `Read from the environment. There is no ${envFile}.`;
}

export function gitHubCallback({ issuer }: Settings): string {
  return `${issuer}/oauth/github/callback`;
}

/** GitHub checks an app's credentials before its code, so a made-up code tests them. */
export async function checkGitHub(settings: Settings): Promise<Finding> {
  const { GITHUB_URL, GITHUB_CLIENT_ID, GITHUB_CLIENT_SECRET = '', GITHUB_LOGINS } = settings;
  if (!GITHUB_CLIENT_ID) return ok('GitHub sign-in is off: the PIN alone guards consent.');
  const callback = gitHubCallback(settings);
  const response = await fetch(`${GITHUB_URL}/login/oauth/access_token`, {
    method: 'POST',
    headers: { accept: 'application/json' },
    body: new URLSearchParams({
      client_id: GITHUB_CLIENT_ID,
      client_secret: GITHUB_CLIENT_SECRET,
      code: 'gatehouse-doctor',
    }),
    redirect: 'error',
    signal: AbortSignal.timeout(settings.limits.gitHubMs),
  }).catch(() => undefined);
  const answer = (await response?.json().catch(() => undefined)) as { error?: string } | undefined;
  if (answer?.error === 'bad_verification_code') {
    return ok(`${GITHUB_LOGINS.join(', ')} may sign in. The app's callback must be ${callback}.`);
  }
  if (answer?.error === 'incorrect_client_credentials' || response?.status === 404) {
    return fault(
      'GitHub does not accept the client ID and secret.',
      `Copy them again from ${GITHUB_URL}/settings/developers into GATEHOUSE_GITHUB_CLIENT_ID and GATEHOUSE_GITHUB_CLIENT_SECRET.`,
    );
  }
  return warning(
    `${GITHUB_URL} gave no usable answer, so the client ID and secret are untested.`,
    'Check that this computer is online, and GATEHOUSE_GITHUB_URL if you have set it.',
  );
}
