import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { createRepository } from '../support/git.js';
import { serveOnLoopback } from '../support/loopback.js';
import { fingerprintTree } from '../support/tree.js';

// No browser, display or agent is available here, so those tools stop at their own checks.
const gateway = await startGateway({
  env: { GATEHOUSE_BROWSER_PATH: '/absent/chromium' },
  policy: { agents: { codex: { command: '/absent/codex' } } },
});
const local = await serveOnLoopback((_request, response) => response.end('hello'));
const repository = createRepository(gateway, 'repo', {
  'a.txt': 'one\ntwo\n',
  'sub/b.txt': 'é\r\n',
});
gateway.setPolicy({
  workspaces: [{ path: repository.root }],
  agents: { codex: { command: '/absent/codex' } },
});
const client = await gateway.connect();
const { job_id } = (await client.call('exec_command', { cmd: 'echo', yield_time_ms: 40_000 }))
  .facts;
const { tools } = (await (await postRpc(gateway.url, client.token, 'tools/list')).json()).result;

const awkward = fc.constantFrom(
  '',
  ' ',
  '\0',
  '\n',
  '-h',
  '--',
  '(',
  '[',
  '*',
  '\\',
  '%',
  '\ud800',
  '__proto__',
  'constructor',
  'one',
  'x'.repeat(5000),
);
const text = fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 8 }));
const path = fc.oneof(
  fc.constantFrom(
    '.',
    'a.txt',
    'sub',
    'sub/b.txt',
    'new.zip',
    'a.txt/x',
    '..',
    '.git',
    '.env',
    '~',
    '/',
  ),
  text,
);
const patchLine = fc.constantFrom(
  '*** Add File: n.txt',
  '*** Update File: a.txt',
  '*** Delete File: sub',
  '*** Move to: ../x',
  '*** End of File',
  '@@',
  '@@ -1 +1 @@',
  '--- a/a.txt',
  '+++ b/a.txt',
  '-one',
  '+1',
  ' two',
  '',
);
const address = fc.constantFrom(local.url, 'file:///', 'javascript:1', 'http://', '', ':');

/** Arguments that act on the world get only harmless values. */
const BY_NAME: Record<string, fc.Arbitrary<unknown>> = {
  cmd: fc.constantFrom('echo hi', 'exit 3', '', '"', 'echo \0', '$(', 'absent-program'),
  argv: fc.array(text, { maxLength: 2 }).map((rest) => ['echo', ...rest]),
  pid: fc.constantFrom(2 ** 30, 2 ** 53, 2 ** 30 + 0.5),
  port: fc.constantFrom(local.port, 0, 70_000),
  url: address,
  download_url: address,
  job_id: fc.oneof(fc.constant(job_id), text),
  patch: fc
    .tuple(fc.boolean(), fc.array(patchLine, { maxLength: 7 }))
    .map(([isWrapped, lines]) =>
      (isWrapped ? ['*** Begin Patch', ...lines, '*** End Patch'] : lines).join('\n'),
    ),
  path,
  workdir: path,
  destination: path,
  paths: fc.array(path, { maxLength: 2 }),
};

function valuesOf(schema): fc.Arbitrary<unknown> {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(valuesOf));
  if (schema.type === 'string') return text;
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'array')
    return fc.array(valuesOf(schema.items ?? {}), { minLength: 1, maxLength: 2 });
  if (schema.type === 'number' || schema.type === 'integer')
    return fc.constantFrom(1, 2, 0, -1, 1.5, 2 ** 31, 2 ** 53 - 1);
  if (!schema.properties) return fc.dictionary(text, text, { maxKeys: 2 });
  const fields = Object.entries(schema.properties).map(([name, property]) => {
    const values = BY_NAME[name] ?? valuesOf(property);
    // Mostly absent, or hardly any combination would get past validation.
    return [
      name,
      schema.required?.includes(name)
        ? values
        : fc.oneof(fc.constant(undefined), fc.constant(undefined), values),
    ];
  });
  return fc.record(Object.fromEntries(fields));
}

const files = () =>
  fingerprintTree(repository.root).filter(
    (entry) => !entry.startsWith(join(repository.root, '.git')),
  );

test.each<string>(tools.map(({ name }) => name))(
  '%s answers any arguments, and a failure changes nothing',
  async (name) => {
    const { inputSchema } = tools.find((tool) => tool.name === name);
    const noWait = 'yield_time_ms' in inputSchema.properties ? { yield_time_ms: 0 } : {};
    const answersCleanly = fc.asyncProperty(valuesOf(inputSchema), async (input) => {
      const before = files();
      const reply = await client.call(name, { ...(input as object), ...noWait });
      expect(['internal', 'timeout']).not.toContain(reply.facts.error);
      expect(reply.text.length).toBeLessThanOrEqual(20_000);
      expect(reply.isError ? files() : before).toEqual(before);
    });
    const runs = name === 'system_info' ? 5 : 40;
    await fc.assert(answersCleanly, {
      seed: 1,
      numRuns: Number(process.env.PROPERTY_RUNS ?? runs),
      endOnFailure: true,
    });
  },
);
