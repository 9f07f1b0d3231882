import type { Command } from 'commander';
import { ConsentLock } from '../oauth/consent/lock.js';
import { print } from '../lib/terminal.js';
import { withRecords } from '../owner/records.js';

export function define(command: Command): void {
  command.description('Allow new connections again after too many wrong PINs').action(unlock);
}

function unlock(): Promise<void> {
  return withRecords(({ database, journal }) => {
    const lock = new ConsentLock(database);
    const wasLocked = lock.isLocked;
    lock.unlock();
    journal.record({ kind: 'owner', tool: 'unlock' });
    print(
      wasLocked ? 'Unlocked. Connect again from your app.' : 'New connections were not locked.',
    );
  });
}
