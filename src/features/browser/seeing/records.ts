import type { Redactor } from '../../../journal/redactor.js';
import type { NetworkEntry, Message } from '../activity.js';
import { HIDDEN } from '../passwords.js';
import { type Tab, withoutLogin } from '../tab.js';

const CREDENTIAL_NAME =
  /auth|cookie|token|secret|key|passw|pwd|session|sig|[cx]srf|credential|jwt|^(code|sid)$/i;
const MAX_HEADERS = 40;

export function messageLine(tab: Tab, { level, text, place }: Message): string {
  const where = place ? ` (${tab.show(withoutCredentials(place), 200)})` : '';
  return `${level}: ${tab.show(text, 2000)}${where}`;
}

/** One line a request. With a search term, only the matching ones, and their headers too. */
export function networkLines(tab: Tab, redactor: Redactor, find: string | undefined): string[] {
  const clean = (text: string): string => {
    const masked = withoutCredentials(tab.origin.passwords.mask(text));
    return tab.show(redactor.summarizeText(masked, 500), 550);
  };
  const headerLines = (mark: string, headers: Record<string, string>): string[] =>
    Object.entries(headers)
      .slice(0, MAX_HEADERS)
      .map(
        ([name, value]) =>
          `  ${mark} ${clean(name)}: ${CREDENTIAL_NAME.test(name) ? HIDDEN : clean(value)}`,
      );

  return tab.activity.exchanges.flatMap(({ request, outcome, responseHeaders }: NetworkEntry) => {
    const line = `${request.method()} ${clean(request.url())} ${outcome} ${request.resourceType()}`;
    if (find === undefined) return line;
    if (!line.toLowerCase().includes(find.toLowerCase())) return [];
    return [line, ...headerLines('>', request.headers()), ...headerLines('<', responseHeaders)];
  });
}

function withoutCredentials(address: string): string {
  return withoutLogin(address).replace(
    /([?&#])([^=&#?]*)=[^&#]*/g,
    (pair, mark: string, name: string) =>
      CREDENTIAL_NAME.test(name) ? `${mark}${name}=${HIDDEN}` : pair,
  );
}
