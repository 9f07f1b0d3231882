export interface Outline {
  lines: string[];
  /** What each reference stood for, as its role and name. */
  elements: Map<string, string>;
}

/** Past this many changed lines, the new outline says more than the difference, and sooner. */
const MAX_EDITS = 400;

/** Removed and added lines, or undefined when the page is best read afresh. */
export async function changesBetween(
  before: Outline | undefined,
  after: Outline,
): Promise<string[] | undefined> {
  if (!before) return undefined;
  const { diffArrays } = await import('diff');
  const parts = diffArrays(entriesOf(before), entriesOf(after), { maxEditLength: MAX_EDITS });
  const hasCommonGround = parts?.some(({ added, removed }) => !added && !removed);
  if (!parts || (!hasCommonGround && after.lines.length > 0)) return undefined;
  return parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((entry) => `${added ? '+' : '-'} ${entry}`) : [],
  );
}

function entriesOf({ lines }: Outline): string[] {
  return lines.map((line) => line.trimStart().slice('- '.length));
}
