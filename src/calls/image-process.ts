import { buffer } from 'node:stream/consumers';
import { messageOf } from '../lib/failure.js';
import { resize } from './images.js';

// Takes a picture on standard input, and prints it scaled to the side that the argument gives.
try {
  process.stdout.write(await resize(await buffer(process.stdin), Number(process.argv[2])));
} catch (error) {
  process.stderr.write(messageOf(error));
  process.exitCode = 1;
}
