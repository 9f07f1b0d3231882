// `pnpm generate` rewrites the files that these tests compare.
import { expect, test } from 'vitest';
import { z } from 'zod';
import { BUILT_IN_SCOPES } from '../src/grants/scopes.js';
import { policySchema } from '../src/policy/schema.js';
import { startInProcess } from './support/in-process.js';
import { toolReference } from './support/tool-reference.js';

test('the tool reference is current', async () => {
  const { core } = await startInProcess();
  await expect(toolReference(await core.toolbox.list(BUILT_IN_SCOPES))).toMatchFileSnapshot(
    '../docs/tools.md',
  );
});

test("the policy's JSON Schema is current", async () => {
  const schema = z.toJSONSchema(policySchema, { io: 'input' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    '../config/policy.schema.json',
  );
});
