const RISKY_WORDS =
  /\b(send|pay|buy|purchase|check ?out|(place|confirm|submit)( \w+)? (order|payment)|order now|transfer|donate|delete|erase|discard|(empty|move to)( the)? (trash|bin))\b/i;

/** Whether pressing a control with this label may send, spend or delete something. English only. */
export function isRiskyLabel(label: string): boolean {
  return RISKY_WORDS.test(
    label
      .normalize('NFKC')
      .replace(/[\p{Cf}_&]/gu, '')
      .replace(/\s+/g, ' '),
  );
}
