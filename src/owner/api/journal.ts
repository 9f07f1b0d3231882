import { Readable } from 'node:stream';
import { z } from 'zod';
import type { HealthRegistry } from '../../health/registry.js';
import type { JournalRow } from '../../journal/entry.js';
import type { Journal } from '../../journal/journal.js';
import { printable } from '../../lib/text.js';
import type { Database } from '../../store/database.js';
import { callsByHour, everyMatch, journalQuery, searchAll } from '../activity.js';
import { lastAttempt } from '../connection-attempt.js';
import type { ApiRoutes } from '../listener.js';

const CSV_COLUMNS: (keyof JournalRow)[] = [
  'id',
  'at',
  'kind',
  'tool',
  'outcome',
  'grant_id',
  'client',
  'conversation',
  'arguments',
  'detail',
  'duration_ms',
];

const pageQuery = journalQuery.extend({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
const exportQuery = journalQuery.extend({ format: z.enum(['csv', 'jsonl']).default('csv') });

interface JournalParts {
  database: Database;
  journal: Journal;
  health: HealthRegistry;
}

export function journalRoutes({ database, journal, health }: JournalParts): ApiRoutes {
  return (api) => {
    api.get('/journal', (request) => {
      const { limit, ...query } = pageQuery.parse(request.query);
      journal.flush();
      return searchAll(database, query, limit);
    });
    api.get('/journal/export', (request, reply) => {
      const { format, ...query } = exportQuery.parse(request.query);
      journal.flush();
      const batches = everyMatch(database, query);
      return reply
        .type(format === 'csv' ? 'text/csv; charset=utf-8' : 'application/jsonl; charset=utf-8')
        .header('content-disposition', `attachment; filename="gatehouse-journal.${format}"`)
        .send(
          Readable.from(format === 'csv' ? toCsv(batches) : toJsonLines(batches), {
            objectMode: false,
          }),
        );
    });
    api.get('/journal/hours', () => callsByHour(database));
    api.get('/diagnosis', async () => ({
      health: await health.report(),
      lastAttempt: lastAttempt(database) ?? null,
    }));
  };
}

/** Spreadsheets need the byte-order mark to read UTF-8, and would run a cell that starts with `=`. */
async function* toCsv(batches: AsyncIterable<JournalRow[]>): AsyncGenerator<string> {
  const { stringify } = await import('csv-stringify/sync');
  const options = { escape_formulas: true, quoted_string: true, cast: { string: printable } };
  yield stringify([CSV_COLUMNS], { bom: true });
  for await (const rows of batches) {
    const dated = rows.map((row) => ({ ...row, at: new Date(row.at).toISOString() }));
    yield stringify(dated, { ...options, columns: CSV_COLUMNS });
  }
}

async function* toJsonLines(batches: AsyncIterable<JournalRow[]>): AsyncGenerator<string> {
  for await (const rows of batches) {
    yield rows.map((row) => `${printable(JSON.stringify(row))}\n`).join('');
  }
}
