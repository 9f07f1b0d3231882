// Preloaded into a gateway. While the file named by CRASH_TRIGGER exists, the gateway kills itself
// half way through its next write to the path that the trigger holds.
import fs, { existsSync, promises, readFileSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const trigger = process.env.CRASH_TRIGGER;
const { open } = promises;
const { writeSync } = fs;
const doomed = new Set();

fs.writeSync = (descriptor, bytes, offset, length, ...rest) => {
  if (!doomed.has(descriptor)) return writeSync(descriptor, bytes, offset, length, ...rest);
  writeSync(descriptor, bytes, offset, Math.floor(length / 2), ...rest);
  rmSync(trigger);
  process.kill(process.pid, 'SIGKILL');
};

promises.open = async (path, ...rest) => {
  const file = await open(path, ...rest);
  if (!existsSync(trigger) || readFileSync(trigger, 'utf8') !== path) return file;
  doomed.add(file.fd);
  file.write = (...parts) => fs.writeSync(file.fd, ...parts);
  return file;
};
syncBuiltinESMExports();
