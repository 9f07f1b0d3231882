import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installRoot } from '../lib/install.js';

/** Browsers hash a style element after turning CRLF into LF. */
export const baseStyles: string = readFileSync(
  join(installRoot, 'assets', 'base.css'),
  'utf8',
).replaceAll('\r\n', '\n');

/** The `style-src` entry that permits the inline styles of `Document`. */
export const baseStylesSource = `'sha256-${createHash('sha256').update(baseStyles).digest('base64')}'`;
