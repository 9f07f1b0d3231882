import { SECRET_SETTINGS, SETTING_NAMES } from '../config/schema.js';
import type { Settings } from '../config/settings.js';
import type { Redactor } from '../journal/redactor.js';
import { MASK } from '../policy/policy-secrets.js';

/** The settings that have a value, by their full names, as they would be written in `.env`. */
export function maskedSettings(settings: Settings, redactor: Redactor): Record<string, string> {
  const shown: Record<string, string> = {};
  for (const name of SETTING_NAMES) {
    const value = [settings[name] ?? []].flat().join(', ');
    if (!value) continue;
    shown[`GATEHOUSE_${name}`] = SECRET_SETTINGS.includes(name) ? MASK : redactor.redact(value);
  }
  return shown;
}
