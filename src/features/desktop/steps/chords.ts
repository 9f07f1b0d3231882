import { Failure, Refusal } from '../../../lib/failure.js';

export interface Chord {
  key: string;
  held: string[];
}

const MAX_CHORDS = 30;

const MODIFIERS = new Map(
  Object.entries({
    Ctrl: 'ctrl control',
    Shift: 'shift',
    Alt: 'alt option',
    Meta: 'meta cmd command super win',
  }).flatMap(([modifier, names]) => names.split(' ').map((name) => [name, modifier] as const)),
);

const NAMED_KEYS = new Map([
  ...'Enter Escape Backspace Tab Space Delete Insert Home End PageUp PageDown'
    .split(' ')
    .map((key) => [key.toLowerCase(), key] as const),
  ...['Up', 'Down', 'Left', 'Right'].flatMap((way) => [
    [way.toLowerCase(), `Arrow${way}`] as const,
    [`arrow${way.toLowerCase()}`, `Arrow${way}`] as const,
  ]),
  ...Array.from({ length: 12 }, (_, index) => [`f${index + 1}`, `F${index + 1}`] as const),
  ...Object.entries({ return: 'Enter', esc: 'Escape', del: 'Delete', plus: '+' }),
]);

/** Reads `ctrl+a Delete`. `mod` is Command on macOS and Control elsewhere. */
export function parseChords(text: string, platform: NodeJS.Platform): Chord[] {
  const words = text.trim().split(/\s+/);
  if (words.length > MAX_CHORDS) {
    throw new Failure(
      'invalid_arguments',
      `A step takes ${MAX_CHORDS} keys at most. Use type for text.`,
    );
  }
  return words.map((word, index) => {
    const chord = parseChord(word, platform);
    if (!chord) {
      throw new Failure(
        'invalid_arguments',
        `Key ${index + 1} is not known. Write keys like "ctrl+shift+s Tab Enter", and use type for text.`,
      );
    }
    if (isForSystem(chord, platform)) {
      throw new Refusal(
        'system_shortcut',
        'That shortcut would go to the system rather than the window. Use desktop_control.',
      );
    }
    return chord;
  });
}

function parseChord(word: string, platform: NodeJS.Platform): Chord | undefined {
  const parts = word.split(/\+(?=.)/);
  const last = parts.pop() ?? '';
  const usual = platform === 'darwin' ? 'Meta' : 'Ctrl';
  const held = parts.map((part) =>
    /^mod$/i.test(part) ? usual : MODIFIERS.get(part.toLowerCase()),
  );
  const key = /^.$/u.test(last) ? last.toLowerCase() : NAMED_KEYS.get(last.toLowerCase());
  if (!key || !held.every((modifier) => modifier !== undefined)) return undefined;
  const isCapital = held.length === 0 && /^\p{Lu}$/u.test(last);
  return { key, held: isCapital ? ['Shift'] : held };
}

function isForSystem({ key, held }: Chord, platform: NodeJS.Platform): boolean {
  const [control, alt, meta] = ['Ctrl', 'Alt', 'Meta'].map((modifier) => held.includes(modifier));
  if (platform === 'darwin') {
    const locksOrLogsOut = key === 'q' && held.length > 1;
    return Boolean(meta) && (['Space', 'Tab', 'Escape'].includes(key) || locksOrLogsOut);
  }
  const switches = alt && ['Tab', 'Escape', 'Space', 'F1', 'F2'].includes(key);
  return Boolean(meta || switches || (control && (alt || key === 'Escape')));
}
