import type { Settings } from '../../config/settings.js';
import { callAdmin } from '../client.js';

/** A link that signs one browser in to the running gateway's dashboard, within ten minutes. */
export async function dashboardLink(settings: Settings): Promise<string> {
  const { url } = await callAdmin<{ url: string }>(settings, 'dashboard/links', { method: 'POST' });
  return url;
}
