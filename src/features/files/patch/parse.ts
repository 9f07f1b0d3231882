import { BEGIN, parseEnvelope } from './envelope.js';
import { invalidPatch, type Operation } from './operations.js';
import { parseUnified } from './unified.js';

const MAX_OPERATIONS = 1000;

export function parsePatch(patch: string): Operation[] {
  const trimmed = patch.trim();
  const unwrapped = /^<<(['"]?)EOF\1\r?\n(.*)\nEOF$/s.exec(trimmed)?.[2];
  const envelope = unwrapped?.trim() ?? trimmed;
  const isEnvelope = envelope.split('\n', 1)[0]?.trim() === BEGIN;
  const operations = isEnvelope ? parseEnvelope(envelope) : parseUnified(unwrapped ?? patch);
  if (operations.length === 0) throw invalidPatch('The patch names no file.');
  if (operations.length > MAX_OPERATIONS) {
    throw invalidPatch(`A patch holds at most ${MAX_OPERATIONS} files. Split it.`);
  }
  return operations;
}
