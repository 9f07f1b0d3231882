import { afterAll, vi } from 'vitest';
import { cleanUp } from './cleanup.js';

const environment = { ...process.env };

// The next file may run in this worker, and must find it as this file did.
afterAll(async () => {
  try {
    await cleanUp();
  } finally {
    vi.useRealTimers().unstubAllEnvs().unstubAllGlobals().resetModules();
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, environment);
  }
});
