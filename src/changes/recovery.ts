import type { Journal } from '../journal/journal.js';
import { messageOf } from '../lib/failure.js';
import type { Changes } from './changes.js';
import { planReversal } from './reversal.js';
import { type Step, wavesOf } from './steps.js';

/**
 * Takes back the changes that a crash cut short. Each rollback is a change of its own, so
 * whatever it replaces is kept, and a second crash is handled like the first.
 */
export async function recover(changes: Changes, journal: Journal): Promise<void> {
  const { store } = changes;
  for (const { id, tool, begun } of store.interrupted()) {
    const steps = store.stepsOf(id).slice(0, begun);
    const torn = new Set(wavesOf(steps).at(-1)?.filter(mayBeHalfDone));
    for (const step of torn) if (step.op === 'append') step.isInterrupted = true;
    const request = { actor: { tool: 'recovery' }, paths: store.pathsOf(id), undoes: id };
    const event = { kind: 'owner', tool: 'recovery', arguments: { tool } } as const;
    try {
      const made = await changes.make(request, async (draft) => {
        await planReversal(draft, steps, (step) => torn.has(step));
      });
      store.forget(id);
      const kept = made.id ? ` What it had written is kept as ${made.id}.` : '';
      const detail = `An interrupted ${tool} was rolled back.${kept}`;
      journal.record(event, { outcome: 'ok', detail });
    } catch (error) {
      store.completePartly(id, begun);
      const detail = `An interrupted ${tool} could not be rolled back (${messageOf(error)}). Run "gatehouse undo ${id} --force".`;
      journal.record(event, { outcome: 'failed', detail });
    }
  }
}

/** After any other step, a file that looks unfamiliar was edited since the crash, and stays. */
function mayBeHalfDone(step: Step): boolean {
  if (step.op === 'create') return step.entry.kind === 'file';
  return step.op === 'rewrite' || step.op === 'append';
}
