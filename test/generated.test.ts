// `pnpm generate` rewrites the files that these tests compare.
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { z } from 'zod';
import type { buildProgram } from '../src/cli/program.js';
import { BUILT_IN_SCOPES } from '../src/grants/scopes.js';
import { builtFile } from '../src/lib/install.js';
import { policySchema } from '../src/policy/schema.js';
import { commandReference } from './support/command-reference.js';
import { startInProcess } from './support/in-process.js';
import { toolReference } from './support/tool-reference.js';

test('the tool reference is current', async () => {
  const { core } = await startInProcess();
  await expect(toolReference(await core.toolbox.list(BUILT_IN_SCOPES))).toMatchFileSnapshot(
    '../docs/reference/tools.md',
  );
});

test('the command reference is current', async () => {
  // The command table loads `serve` with require, which finds only built files.
  const built: { buildProgram: typeof buildProgram } = createRequire(import.meta.url)(
    builtFile('cli/program.js'),
  );
  await expect(commandReference(await built.buildProgram('help'))).toMatchFileSnapshot(
    '../docs/reference/commands.md',
  );
});

test("the policy's JSON Schema is current", async () => {
  const schema = z.toJSONSchema(policySchema, { io: 'input' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    '../config/policy.schema.json',
  );
});
