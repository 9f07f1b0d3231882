import { isLoopbackName } from '../lib/addresses.js';

const KNOWN_REDIRECTS = [
  'https://chatgpt.com/connector_platform_oauth_redirect',
  'https://claude.ai/api/mcp/auth_callback',
  'https://claude.com/api/mcp/auth_callback',
  'https://vscode.dev/redirect',
  'https://insiders.vscode.dev/redirect',
];
const CHATGPT_PER_CONNECTOR = /^https:\/\/chatgpt\.com\/connector\/oauth\/[\w-]+$/;
const LOOPBACK_PORT = /^(http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])):\d+(?=[/?]|$)/;

export function isLoopbackRedirect(uri: string): boolean {
  const url = URL.parse(uri);
  return url?.protocol === 'http:' && isLoopbackName(url.hostname);
}

/** Redirect URIs must match exactly, except for the port of a loopback address (RFC 8252). */
export function matchesRedirect(registered: readonly string[], uri: string): boolean {
  const portless = (text: string): string => text.replace(LOOPBACK_PORT, '$1');
  return registered.some((candidate) => portless(candidate) === portless(uri));
}

/** Whether the owner's settings allow this redirect URI for any client. */
export function isPermittedRedirect(configured: string[] | undefined, uri: string): boolean {
  const url = URL.parse(uri);
  if (!url || url.username || url.password || /[#\\]|[^!-~]/.test(uri)) return false;
  if (configured) return matchesRedirect(configured, uri);
  return (
    KNOWN_REDIRECTS.includes(uri) || CHATGPT_PER_CONNECTOR.test(uri) || isLoopbackRedirect(uri)
  );
}

/** The sites of hosted clients, which may name themselves in an `Origin` header. */
export function clientOrigins(configured: string[] | undefined): string[] {
  return (configured ?? KNOWN_REDIRECTS)
    .filter((uri) => uri.startsWith('https://'))
    .map((uri) => new URL(uri).origin);
}
