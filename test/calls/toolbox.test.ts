import { expect, test } from 'vitest';
import { z } from 'zod';
import { defineTool } from '../../src/calls/tool.js';
import { startInProcess } from '../support/in-process.js';

test('a family that fails to load leaves the others listed, is reported, and is tried again', async () => {
  const site = await startInProcess();
  const late = defineTool({
    name: 'late',
    description: '',
    input: z.strictObject({}),
    scope: 'mcp:read',
    effect: 'read',
    handler: () => ({ text: 'here' }),
  });
  let isBroken = true;
  site.core.toolbox.add({
    scopes: ['mcp:read'],
    load: () => (isBroken ? Promise.reject(new Error('EMFILE')) : Promise.resolve([late])),
  });
  const client = await site.connect(['mcp:read']);
  const listed = async () => (await client.mcp.listTools()).tools.map(({ name }) => name);
  const check = async () => (await site.core.health.report()).find(({ name }) => name === 'tools');

  expect(await listed()).toContain('read_file');
  expect((await client.call('late')).facts.error).toBe('tools_not_loaded');
  expect(await check()).toMatchObject({
    state: 'fault',
    summary: expect.stringContaining('EMFILE'),
  });

  isBroken = false;
  expect(await listed()).toContain('late');
  expect((await client.call('late')).text).toBe('here');
  expect(await check()).toBeUndefined();
});
