import type { Settings } from '../../config/settings.js';
import { openRecords } from '../../owner/records.js';
import { fault, type Finding, ok } from '../../health/registry.js';
import { runSmoke, type SmokeStep } from '../smoke/run.js';

/** Signs in as a new client through the public address, lists the tools and revokes itself. */
export async function checkHandshake(settings: Settings): Promise<Finding> {
  const records = openRecords(settings);
  const steps: SmokeStep[] = [];
  try {
    await runSmoke({ settings, records, handshakeOnly: true, report: (step) => steps.push(step) });
    return ok('A test client signed in and listed the tools.');
  } catch (error) {
    const failed = steps.find(({ result }) => result === 'failed');
    if (!failed) throw error;
    return fault(
      `A test client could not ${failed.name}: ${failed.detail}`,
      'Run "gatehouse smoke --local". If that passes, the tunnel or a rule at its edge blocks or alters requests.',
    );
  } finally {
    records.database.close();
  }
}
