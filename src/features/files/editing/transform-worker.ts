import { parentPort, workerData } from 'node:worker_threads';
import { Failure } from '../../../lib/failure.js';
import { type Transform, transform } from './transform.js';

// Runs one transform and posts its result. A Failure is posted as data, since its class would be lost.
try {
  const result = transform(workerData as Transform);
  const { buffer, length } = result.bytes;
  parentPort?.postMessage(result, buffer.byteLength === length ? [buffer as ArrayBuffer] : []);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  parentPort?.postMessage({ code: error.code, message: error.message });
}
