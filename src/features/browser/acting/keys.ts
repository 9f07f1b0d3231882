import type { Step } from './steps.js';

const NAMES =
  'Control Meta Alt Shift Enter Escape Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight';
const ALIASES = {
  ctrl: 'Control',
  cmd: 'Meta',
  command: 'Meta',
  option: 'Alt',
  esc: 'Escape',
  return: 'Enter',
};

const SPELLINGS = new Map<string, string>([
  ...NAMES.split(' ').map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries(ALIASES),
]);

/** The key of a `press` step as Playwright spells it: `ctrl+enter` gives `Control+Enter`. */
export function keyOf({ key, text }: Pick<Step, 'key' | 'text'>): string {
  return (key ?? text ?? '').replace(
    /[a-z]{2,}/gi,
    (name) => SPELLINGS.get(name.toLowerCase()) ?? name,
  );
}
