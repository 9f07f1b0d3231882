import { type Document, isPair, isScalar, isSeq, type Scalar, visit } from 'yaml';
import type { Redactor } from '../journal/redactor.js';
import { Failure } from '../lib/failure.js';

export const MASK = '********';

/** Hides what mounted servers and agents are given, and any other value that looks like a secret. */
export function maskSecrets(document: Document, redactor: Redactor): void {
  forEachValue(document, (node, keyPath, previous) => {
    const inContext = `${previous} ${String(node.value)}`;
    const isPassedOn = /^(env|headers)$/i.test(keyPath.at(-2) ?? '');
    const looksSecret = redactor.redact(inContext) !== inContext;
    if (isPassedOn || looksSecret) node.value = MASK;
  });
}

/** Puts back the values that `maskSecrets` hid, from the same keys in the saved document. */
export function restoreSecrets(document: Document, saved: Document): void {
  const originals = new Map<string, unknown>();
  forEachValue(saved, (node, keyPath) => originals.set(keyPath.join('\n'), node.value));
  forEachValue(document, (node, keyPath) => {
    if (node.value !== MASK) return;
    if (!originals.has(keyPath.join('\n'))) {
      throw new Failure(
        'invalid_policy',
        `${keyPath.join('.')} is masked, but no saved value is there. Type the real value.`,
      );
    }
    node.value = originals.get(keyPath.join('\n'));
  });
}

/** `previous` is the option before an item of a list, as `--token` comes before its value. */
function forEachValue(
  document: Document,
  work: (node: Scalar, keyPath: string[], previous: string) => void,
): void {
  visit(document, {
    Scalar(key, node, ancestors) {
      if (key === 'key') return;
      const keyPath = ancestors.flatMap((ancestor, depth) => {
        if (isPair(ancestor)) return String(ancestor.key);
        return isSeq(ancestor) ? String(ancestor.items.indexOf(ancestors[depth + 1] ?? node)) : [];
      });
      const parent = ancestors.at(-1);
      const before = isSeq(parent) && typeof key === 'number' ? parent.items[key - 1] : undefined;
      const previous =
        isScalar(before) && /^--[\w-]+$/.test(String(before.value)) ? String(before.value) : '';
      work(node, previous ? [...keyPath, previous] : keyPath, previous);
    },
  });
}
