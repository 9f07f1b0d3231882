import type { Settings } from '../config/settings.js';
import { OAuthError } from './errors.js';
import type { Parameters } from './parameters.js';

/** RFC 8707. Clients also send the bare origin, a trailing slash or nothing; all mean this server. */
export function checkResource(parameters: Parameters, settings: Settings): void {
  for (const resource of parameters.all('resource')) {
    const named = URL.parse(resource)?.href.replace(/\/$/, '');
    if (named !== settings.resource && named !== settings.issuer) {
      throw new OAuthError(
        'invalid_target',
        `This server issues tokens only for ${settings.resource}.`,
      );
    }
  }
}
