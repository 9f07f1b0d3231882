import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Journal } from '../../../journal/journal.js';
import { SECOND } from '../../../lib/durations.js';
import { poll } from '../../../lib/poll.js';
import { type Handoff, type Handoffs, isOpen, MAX_REQUEST_CHARACTERS } from './store.js';
import type { ApiRoutes } from '../../../owner/listener.js';

const POLL_MS = 200;

const waiting = z.object({
  wait_ms: z.coerce
    .number()
    .min(0)
    .max(3600 * SECOND)
    .default(0),
});

const submission = z.strictObject({
  ...waiting.shape,
  request_id: z.string().min(1).max(100),
  text: z
    .string()
    .regex(/\S/, 'The request is empty. Say what should be done.')
    .max(
      MAX_REQUEST_CHARACTERS,
      `The request is over ${MAX_REQUEST_CHARACTERS} characters. Put the details in a workspace file and name it.`,
    ),
});

interface ById {
  Params: { id: string };
}

export function handoffRoutes(handoffs: Handoffs, journal: Journal): ApiRoutes {
  function awaitEnd(id: string, waitMs: number, request: FastifyRequest): Promise<Handoff> {
    const until = (handoff?: Handoff): boolean => !handoff || !isOpen(handoff);
    const first = handoffs.get(id);
    // A connection that has closed may mean that the gateway, and its database, are stopping.
    const probe = (): Handoff | undefined =>
      request.socket.destroyed ? undefined : handoffs.get(id);
    const deadline = performance.now() + waitMs;
    return poll(probe, { until, deadline, intervalMs: POLL_MS }).then((last) => last ?? first);
  }

  function note(tool: string, { id, requestId }: Handoff): void {
    journal.record({ kind: 'owner', tool, arguments: { handoff_id: id, request_id: requestId } });
  }

  return (api) => {
    api.get('/handoffs', () => handoffs.recent());
    api.post('/handoffs', (request) => {
      const body = submission.parse(request.body);
      const { handoff, joined } = handoffs.submit(body.request_id, body.text);
      if (!joined) note('handoff_queued', handoff);
      return awaitEnd(handoff.id, body.wait_ms, request);
    });
    api.get<ById>('/handoffs/:id', (request) =>
      awaitEnd(request.params.id, waiting.parse(request.query).wait_ms, request),
    );
    api.delete<ById>('/handoffs/:id', (request) => {
      const handoff = handoffs.get(request.params.id);
      if (!isOpen(handoff)) return handoff;
      handoffs.end(handoff.id, 'cancelled');
      note('handoff_cancelled', handoff);
      return handoffs.get(handoff.id);
    });
  };
}
