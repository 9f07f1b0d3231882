import { section, texts } from '../fields.js';

export interface SiteRule {
  hostname: string;
  /** Undefined for every port. */
  port?: number;
}

/** Reads `example.com`, `*.example.com`, `localhost:3000` or a pasted `https://example.com/`. */
export function parseSite(site: string): SiteRule | undefined {
  const host = site.trim().replace(/^(https?:\/\/)?(\*?\.)?|\/\*?$/gi, '');
  const url = /[*/?#@\\]/.test(host) ? null : URL.parse(`http://${host}`);
  if (!url) return undefined;
  const port = /:(\d+)$/.exec(host)?.[1];
  return { hostname: url.hostname, port: port === undefined ? undefined : Number(port) };
}

const sites = texts.refine((list) => list.every((site) => parseSite(site) !== undefined), {
  error: 'each site must be a host with no path, like example.com or localhost:3000',
});

export const browserSchema = section({
  allow: sites.optional().describe('If set, the only sites that may be shown, with subdomains.'),
  deny: sites.default([]).describe('Sites that may not be reached, with their subdomains.'),
}).prefault({});
