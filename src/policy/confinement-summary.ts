import type { PolicyFile } from './policy-file.js';

export interface ConfinementSummary {
  /** True if a command can reach the owner's whole account with no question asked. */
  isOpen: boolean;
  /** The sentence names no folder, since the consent page shows it to anonymous visitors. */
  sentence: string;
}

/** Describes, for the owner, how a client's commands are confined. */
export async function summarizeConfinement(
  policy: PolicyFile,
  sandboxObstacle: () => Promise<unknown>,
): Promise<ConfinementSummary> {
  let writable;
  try {
    writable = policy.current().guard.workspaces.filter(({ access }) => access === 'write');
  } catch {
    return { isOpen: true, sentence: 'No command runs until policy.yaml is corrected.' };
  }
  const open = writable.filter(({ confine }) => !confine).length;
  if (open > 0) {
    const where =
      open < writable.length ? ` in ${open} of your ${writable.length} writable workspaces` : '';
    const sentence = `As your policy chooses, commands${where} run with no sandbox and can reach whatever you can.`;
    return { isOpen: true, sentence };
  }
  const sentence = (await sandboxObstacle())
    ? 'This computer has no working sandbox, so every command waits for your approval.'
    : 'Commands run in a sandbox that keeps them in their workspace, and ask you before they leave it.';
  return { isOpen: false, sentence };
}
