import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Home } from '../config/home.js';
import {
  type InstanceInfo,
  type InstanceStatus,
  type ControlCommand,
  runFile,
} from '../health/instance.js';
import { withDiskReserve } from '../jobs/disk-reserve.js';
import { Failure, messageOf } from '../lib/failure.js';
import { writePrivateFile } from '../os/private-files.js';
import { newSecret, sameSecret } from '../lib/secrets.js';
import { explainError } from '../lib/system-errors.js';
import { type Lock, tryLock } from './lock.js';

export interface Controls {
  status(): InstanceStatus;
  /** Each control command is answered with the status once its handler has finished. */
  handlers: Partial<Record<ControlCommand, () => unknown>>;
}

/** Runs `work` as the only instance for this home. It calls `openControlPort` once it is ready. */
export async function asOnlyInstance(
  home: Home,
  work: (openControlPort: (controls: Controls) => Promise<void>) => Promise<void>,
): Promise<void> {
  const infoFile = runFile(home, 'instance.json');
  const lock = await withDiskReserve(home.root, () => claim(home, infoFile));
  const server = createServer();
  try {
    await work(async (controls) => {
      const info = JSON.stringify(await listen(server, controls));
      await withDiskReserve(home.root, () => writePrivateFile(infoFile, info));
    });
  } finally {
    server.close();
    rmSync(infoFile, { force: true });
    lock.release();
  }
}

function claim(home: Home, infoFile: string): Lock {
  try {
    const lock = tryLock(runFile(home, 'instance.lock'));
    if (!lock) {
      throw new Failure(
        'already_running',
        `Gatehouse is already running for ${home.root}. See "gatehouse status", or end it with "gatehouse stop".`,
      );
    }
    // Clears the file left by a crashed run, and proves early that the home folder can be written.
    writePrivateFile(infoFile, '\n');
    return lock;
  } catch (error) {
    const failure = explainError(error);
    if (!failure || failure === error || failure.code === 'disk_full') throw error;
    // Node reports a folder that it cannot create on a read-only disk as missing.
    throw new Failure(
      'home_not_writable',
      `${home.root} is read-only or cannot be written. Check its permissions, or set GATEHOUSE_HOME to another folder. (${messageOf(error)})`,
    );
  }
}

/** Control needs its own port: Windows has no signals, and the admin listener stops with the gateway. */
async function listen(server: Server, controls: Controls): Promise<InstanceInfo> {
  const key = newSecret();
  server.on('request', (request, response) => {
    if (!sameSecret(request.headers.authorization ?? '', `Bearer ${key}`)) {
      return void response.writeHead(401, { connection: 'close' }).end();
    }
    void handle(request, controls).then(([status, body]) => {
      response.writeHead(status, { 'gatehouse-pid': process.pid, connection: 'close' });
      response.end(JSON.stringify(body));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { pid: process.pid, port: (server.address() as AddressInfo).port, key };
}

async function handle(request: IncomingMessage, controls: Controls): Promise<[number, object]> {
  const command = request.url?.slice(1) as ControlCommand;
  try {
    if (command !== 'status') await (controls.handlers[command] ?? refuse)();
    return [200, controls.status()];
  } catch (error) {
    const { code, message } = explainError(error) ?? new Failure('internal', messageOf(error));
    return [400, { error: code, message }];
  }
}

function refuse(): never {
  throw new Failure(
    'no_supervisor',
    'This needs the supervisor, and "gatehouse serve" runs without one. Stop it and use "gatehouse start".',
  );
}
