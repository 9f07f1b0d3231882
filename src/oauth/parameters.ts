import { OAuthError } from './errors.js';

/** A query or form, read by OAuth's rules: empty means absent, and a repeat is an error. */
export class Parameters {
  private readonly values: Map<string, unknown>;

  constructor(source: unknown) {
    this.values = new Map(typeof source === 'object' && source ? Object.entries(source) : []);
  }

  optional(name: string): string | undefined {
    const value = this.values.get(name);
    if (value === undefined || typeof value === 'string') return value || undefined;
    throw new OAuthError('invalid_request', `Send ${name} once, as text.`);
  }

  required(name: string): string {
    const value = this.optional(name);
    if (value === undefined) throw new OAuthError('invalid_request', `${name} is missing.`);
    return value;
  }

  /** For the few parameters that may repeat. */
  all(name: string): string[] {
    const values: unknown[] = [this.values.get(name)].flat();
    return values.filter((value): value is string => typeof value === 'string' && value !== '');
  }
}
