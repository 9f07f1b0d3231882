import { stripVTControlCharacters } from 'node:util';
import { Failure, messageOf, asUnknownOutcome, UnknownOutcome } from '../../lib/failure.js';
import { explainError } from '../../lib/system-errors.js';
import { PageTimeout } from './timeouts.js';
import type { Tab } from './tab.js';

/** The lines of Playwright's log that say why an action could not happen. */
const OBSTACLE = /element is not [\w ,]+|intercepts pointer events|did not find some options/g;

/** The page or its browser went away, perhaps after it had done as it was asked. */
const CUT_OFF = ['browser_closed', 'tab_closed', 'browser_disconnected'];

/** For an error that struck while an action was under way, which may then have taken effect. */
export function explainActionError(error: unknown, tab: Tab): Failure {
  const failure = explainPageError(error, tab);
  const log = messageOf(error);
  const wasObstructed = log.search(OBSTACLE) >= 0 && !log.includes('action done');
  const isUnanswered = error instanceof PageTimeout || (isTimeout(error) && !wasObstructed);
  return isUnanswered || CUT_OFF.includes(failure.code) ? asUnknownOutcome(failure) : failure;
}

function isTimeout(error: unknown): boolean {
  return error instanceof Error && error.name === 'TimeoutError';
}

/** Turns whatever went wrong in a tab into a failure that holds no password or typed text. */
export function explainPageError(error: unknown, tab: Tab): Failure {
  if (error instanceof UnknownOutcome) return error;
  if (tab.handle.isLost()) {
    return new Failure(
      'browser_closed',
      'The browser closed or crashed. The next call on this tab reopens it, with its logins.',
    );
  }
  if (tab.page.isClosed()) {
    return new Failure('tab_closed', 'The tab was closed, or the owner took it back.');
  }
  const known = explainError(error);
  if (known) return known;

  const message = stripVTControlCharacters(messageOf(error));
  if (isTimeout(error)) {
    const obstacle = message
      .match(OBSTACLE)
      ?.at(-1)
      ?.replace(/^intercepts.*/, 'something covers it');
    const cause = obstacle ? `It could not be done in time: ${obstacle}.` : 'It took too long.';
    return new Failure('timeout', `${cause} Look at the page, or give a longer timeout_ms.`);
  }
  const networkError = /net::\w+/.exec(message)?.[0];
  if (networkError) {
    const advice = 'Check the address, and that its server is running.';
    return new Failure('navigation_failed', `The page did not load (${networkError}). ${advice}`);
  }
  // The journal keeps only the first line, and Playwright may quote what was typed.
  const summary = message.replace(/^[\w.]+: (Error: )?/, '').replace(/\n[^]*/, '');
  return new Failure('browser_error', `The browser could not do that.\n${tab.show(summary, 400)}`);
}
