import { Failure } from '../lib/failure.js';

/** An error with a code from the OAuth registries. */
export class OAuthError extends Failure {
  get status(): number {
    if (this.code === 'temporarily_unavailable') return 503;
    return this.code === 'invalid_client' ? 401 : 400;
  }

  /** RFC 6749 allows only printable ASCII without quotes and backslashes in a description. */
  toParameters(): { error: string; error_description: string } {
    const description = this.message.replaceAll('"', "'").replace(/[^ -[\]-~]/g, '?');
    return { error: this.code, error_description: description };
  }
}
