import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../../src/os/run.js';

const node = (script: string, options = {}) => run(process.execPath, ['-e', script], options);
const FOREVER = 'setInterval(() => console.log("x".repeat(1000)), 1)';

test('a program gets its input and the allowed variables, but no other variable', async () => {
  vi.stubEnv('SOME_TOKEN', 'secret');
  onTestFinished(() => void vi.unstubAllEnvs());
  const script =
    'console.log(fs.readFileSync(0, "utf8"), process.env.SOME_TOKEN, process.env.GIVEN)';
  expect(await node(script, { input: 'é', env: { GIVEN: 'yes' } })).toMatchObject({
    status: 'ok',
    stdout: 'é undefined yes\n',
  });
});

test('a failed or missing program is a result that says how it ended', async () => {
  expect(await node('console.error("no"); process.exit(3)')).toMatchObject({
    status: 'failed',
    ending: 'exited with code 3',
    stderr: 'no',
  });
  expect(await run('gatehouse-no-such-program', [])).toMatchObject({
    status: 'missing',
    ending: 'could not be run (ENOENT)',
  });
});

test.each([
  ['timeout', { timeoutMs: 50 }],
  ['too_large', { maxBytes: 5000 }],
  ['stopped', { readStdout: () => 'stop' }],
])('an endless program ends as %s', async (status, options) => {
  expect(await node(FOREVER, options)).toMatchObject({ status });
});

test('an abort or a throwing reader rejects with its own error', async () => {
  const error = new Error('enough');
  const controller = new AbortController();
  const onOutput = () => controller.abort(error);
  await expect(node(FOREVER, { signal: controller.signal, onOutput })).rejects.toBe(error);
  const readStdout = () => {
    throw error;
  };
  await expect(node(FOREVER, { readStdout })).rejects.toBe(error);
});
