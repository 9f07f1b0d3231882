// Preloaded into a gateway. While the file named by CRASH_TRIGGER exists, the gateway kills itself
// half way through its next write to the path that the trigger holds.
import { existsSync, promises, readFileSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const trigger = process.env.CRASH_TRIGGER;
const { open } = promises;

promises.open = async (path, ...rest) => {
  const file = await open(path, ...rest);
  if (!existsSync(trigger) || readFileSync(trigger, 'utf8') !== path) return file;
  const write = file.write.bind(file);
  file.write = async (bytes, offset, length, position) => {
    await write(bytes, offset, Math.floor(length / 2), position);
    rmSync(trigger);
    process.kill(process.pid, 'SIGKILL');
    await new Promise(() => {});
  };
  return file;
};
syncBuiltinESMExports();
