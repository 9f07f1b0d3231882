import { buffer } from 'node:stream/consumers';
import { messageOf } from '../lib/failure.js';
import { resize } from './images.js';

// Reads an image on standard input, and prints it scaled to fit the size in the argument.
try {
  process.stdout.write(await resize(await buffer(process.stdin), Number(process.argv[2])));
} catch (error) {
  process.stderr.write(messageOf(error));
  process.exitCode = 1;
}
