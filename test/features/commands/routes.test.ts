import { expect, test } from 'vitest';
import type { JobOutputView, JobView } from '../../../src/features/commands/routes.js';
import { callAdmin } from '../../../src/owner/client.js';
import { startGateway } from '../../support/gateway.js';
import { startJob } from '../../support/jobs.js';

const gateway = await startGateway();
const { settings } = gateway;

test("the owner lists, reads and stops a client's job", async () => {
  const client = await gateway.connect(undefined, 'Phone');
  const cmd = "API_TOKEN=abcdef123456; printf 'one\\n\\033[31mtwo\\n'; sleep 600";
  const { job_id: id } = await startJob(client, { cmd }, 'two');
  const [listed] = await callAdmin<JobView[]>(settings, 'jobs');
  expect(listed).toMatchObject({ id, client: 'Phone', status: 'running' });
  expect(listed.command).not.toContain('abcdef123456');

  const read = (offset: number) =>
    callAdmin<JobOutputView>(settings, `jobs/${id}/output?offset=${offset}`);
  expect(await read(0)).toMatchObject({ text: 'one\ntwo\n', nextOffset: 13, size: 13 });
  expect([(await read(4)).text, (await read(-4)).text, (await read(13)).text]).toEqual([
    'two\n',
    'two\n',
    '',
  ]);

  const stopped = await callAdmin<JobView>(settings, `jobs/${id}/stop`, { method: 'POST' });
  expect(stopped.status).toBe('stopped');
  expect(gateway.journal()[0]).toMatchObject({ kind: 'owner', tool: 'stop_job', outcome: 'ok' });
});

test('an unknown job is not found', async () => {
  await expect(callAdmin(settings, 'jobs/nope/output')).rejects.toMatchObject({
    code: 'not_found',
  });
});
