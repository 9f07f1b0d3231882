import type { Seal } from '../../approvals/seal.js';
import { Failure } from '../../lib/failure.js';
import type { Database } from '../../store/database.js';

/** Plans, evidence, skills and hand-offs may quote a password, so these hold only ciphertext. */
const ENCRYPTED_COLUMNS = {
  tasks: ['details'],
  task_steps: ['plan', 'progress'],
  skills: ['definition'],
  handoffs: ['text', 'progress', 'report'],
};

export const UNREADABLE =
  "It cannot be decrypted, because keys/approvals.key in Gatehouse's home was replaced. The owner can put the old key back; otherwise create it again.";

export function keyReplaced(subject: string): Failure {
  return new Failure('key_replaced', `${subject} is unreadable. ${UNREADABLE}`);
}

/** Encrypts values for text columns. */
export class ColumnCipher {
  constructor(private readonly seal: Seal) {}

  encrypt(text: string): string {
    return this.seal.encrypt(text).toString('base64');
  }

  /** Undefined if the key has been replaced since. */
  decrypt(stored: string): string | undefined {
    return this.seal.decrypt(Buffer.from(stored, 'base64'));
  }

  encryptJson(value: object): string {
    return this.encrypt(JSON.stringify(value));
  }

  decryptJson<Value>(stored: string): Value | undefined {
    const json = this.decrypt(stored);
    return json === undefined ? undefined : (JSON.parse(json) as Value);
  }
}

/** Encrypts the rows that release 0.1.0 stored. Their migration cannot, as SQL has no key. */
export function encryptOldRows(database: Database, cipher: ColumnCipher): void {
  if (!database.get("SELECT 1 FROM task_upgrade WHERE todo = 'encrypt'")) return;
  database.connection.function('encrypt', (text: string | null) =>
    text === null ? null : cipher.encrypt(text),
  );
  database.durably(() => {
    for (const [table, columns] of Object.entries(ENCRYPTED_COLUMNS)) {
      const assignments = columns.map((column) => `${column} = encrypt(${column})`);
      database.run(`UPDATE ${table} SET ${assignments.join(', ')}`);
    }
    database.run("UPDATE task_upgrade SET todo = 'vacuum'");
  });
}

/** Old plaintext stays in free pages and the write-ahead log until both are rewritten. */
export function eraseOldPlaintext(database: Database): void {
  if (!database.get("SELECT 1 FROM task_upgrade WHERE todo = 'vacuum'")) return;
  database.run('VACUUM');
  const checkpoint = database.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)');
  if (checkpoint?.busy === 0) database.run('DELETE FROM task_upgrade');
}
