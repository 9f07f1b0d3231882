// Runs one Codex turn as a job, so that the turn outlives the gateway. Its arguments are the
// command that starts Codex's app server; its orders arrive on standard input.
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { MINUTE, SECOND } from '../../../lib/durations.js';
import { messageOf } from '../../../lib/failure.js';
import type { Order } from '../messages.js';
import { AppServer } from './app-server.js';
import { say } from './progress.js';
import { type Ending, Turn } from './turn.js';

const EXIT_CODES = { completed: 0, failed: 1, interrupted: 130 };
const KEPT_STDERR = 2000;

const [program = '', ...args] = process.argv.slice(2);
const codex = execa(program, args, { buffer: false, reject: false });
let stderr = '';
codex.stderr.setEncoding('utf8').on('data', (text: string) => {
  stderr = (stderr + text).slice(-KEPT_STDERR);
});

const ending = await new Promise<Ending>((end) => {
  const fail = (message: string): void => end({ status: 'failed', error: { message } });
  const server = new AppServer(codex.stdin);
  const turn = new Turn(server, end);
  server.listen(codex.stdout, turn);
  void codex.then(({ code, exitCode, signal }) => {
    fail(
      code === 'ENOENT'
        ? `"${program}" was not found. The owner can install Codex, or name it under agents in policy.yaml.`
        : `Codex ended before its turn did (${code ?? signal ?? exitCode}).\n${stderr}`,
    );
  });

  const noPrompt = setTimeout(fail, MINUTE, 'The gateway stopped before it sent the prompt.');
  createInterface({ input: process.stdin }).on('line', (line) => {
    const order = JSON.parse(line) as Order;
    if (order.type === 'start') clearTimeout(noPrompt);
    turn.obey(order).catch((error: unknown) => {
      if (order.type === 'start') fail(messageOf(error));
      else say(`The ${order.type} failed:`, messageOf(error));
    });
  });
  noPrompt.unref();
});

say(`turn=${ending.status}`, ending.error?.message);
process.exitCode = EXIT_CODES[ending.status];
process.stdin.destroy();
// Given the end of its input, Codex saves the thread and leaves.
codex.stdin.end();
setTimeout(() => codex.kill(), 5 * SECOND).unref();
