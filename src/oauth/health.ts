import type { Grants } from '../grants/grants.js';
import { contestedGrantIds } from '../grants/refresh-tokens.js';
import type { HealthCheck } from '../health/registry.js';
import { DAY } from '../lib/durations.js';
import type { Database } from '../store/database.js';
import { ConsentLock, WRONG_PINS_A_DAY } from './consent/lock.js';

export function signInChecks(records: { database: Database; grants: Grants }): HealthCheck[] {
  const consent: HealthCheck = {
    name: 'consent',
    run: () => {
      if (!new ConsentLock(records.database).isLocked) return undefined;
      return {
        state: 'fault',
        summary: `New connections are locked after ${WRONG_PINS_A_DAY} wrong PINs in a day.`,
        fix: 'Run "gatehouse unlock". If the tries were not yours, turn on GitHub sign-in first.',
      };
    },
  };
  const replays: HealthCheck = {
    name: 'token reuse',
    run: () => {
      const replayed = records.grants
        .revokedSince(Date.now() - 7 * DAY)
        .find(({ reason }) => reason === 'refresh_reuse' || reason === 'code_replay');
      if (!replayed) return undefined;
      return {
        state: 'warning',
        summary: `${replayed.clientName} was disconnected because a spent credential was used again, which may mean that it was stolen.`,
        fix: `Read "gatehouse journal --grant ${replayed.id}", then connect the app again.`,
      };
    },
  };
  const contested: HealthCheck = {
    name: 'shared tokens',
    run: () => {
      const [grant] = contestedGrantIds(records.database, Date.now() - 7 * DAY).flatMap(
        (id) => records.grants.findLive(id) ?? [],
      );
      if (!grant) return undefined;
      return {
        state: 'warning',
        summary: `Two parties hold tokens of ${grant.clientName}, which may mean that one was stolen.`,
        fix: `Run "gatehouse revoke --grant ${grant.id}", then connect the app again.`,
      };
    },
  };
  return [consent, replays, contested];
}
