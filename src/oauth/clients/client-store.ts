import type { Database } from '../../store/database.js';
import type { Client } from './client.js';

const MAX_WITHOUT_CONSENT = 500;

export interface ClientSummary extends Pick<Client, 'id' | 'name' | 'source'> {
  createdAt: number;
  consentedAt: number | null;
}

export class ClientStore {
  constructor(private readonly database: Database) {}

  find(id: string): Client | undefined {
    const row = this.database.get<{ record: string }>(
      'SELECT record FROM clients WHERE id = ?',
      id,
    );
    return row && (JSON.parse(row.record) as Client);
  }

  list(): ClientSummary[] {
    return this.database.all<ClientSummary>(
      `SELECT id, record ->> 'name' AS name, record ->> 'source' AS source,
              created_at AS createdAt, consented_at AS consentedAt
       FROM clients ORDER BY consented_at DESC, created_at DESC`,
    );
  }

  /** Anyone can register a client, so new ones evict old ones that never got consent. */
  save(client: Client): void {
    this.database.transaction(() => {
      this.database.run(
        `INSERT INTO clients (id, record, created_at) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET record = excluded.record`,
        client.id,
        JSON.stringify(client),
        Date.now(),
      );
      this.database.run(
        `DELETE FROM clients WHERE id IN (
           SELECT id FROM clients WHERE consented_at IS NULL
           ORDER BY created_at DESC, rowid DESC LIMIT -1 OFFSET ?)`,
        MAX_WITHOUT_CONSENT,
      );
    });
  }

  /** Exempts a client from eviction, and restores it if it was evicted while the owner was deciding. */
  keep(client: Client): void {
    if (client.source === 'configured') return;
    this.database.run(
      `INSERT INTO clients VALUES (@id, @record, @now, @now)
       ON CONFLICT DO UPDATE SET consented_at = @now`,
      { id: client.id, record: JSON.stringify(client), now: Date.now() },
    );
  }

  /** Removes one client, or all clients if no id is given. */
  remove(id?: string): number {
    const sql = 'DELETE FROM clients WHERE @id IS NULL OR id = @id';
    return this.database.run(sql, { id: id ?? null }).changes;
  }
}
