import fc from 'fast-check';
import { test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { awkwardText, expectCleanAnswers, mostly, sometimes } from '../../support/generated.js';

const agents = {
  argument: { command: 'echo', args: ['{prompt}'] },
  piped: { command: 'cat' },
  // It ends before it has said a word of Codex's protocol.
  codex: { command: 'false' },
};
const gateway = await startGateway({ policy: { agents } });
const client = await gateway.connect();
gateway.write({ 'sub/a.txt': '' });

test('agent_run answers any arguments, and a refusal starts no job', async () => {
  const start = async (agent: string) =>
    (await client.call('agent_run', { op: 'start', agent, prompt: 'Hello' })).facts.job_id;
  const job_id = mostly([await start('piped'), await start('codex')]);
  const starts = fc.record({
    op: fc.constant('start'),
    agent: mostly(['argument', 'piped']),
    prompt: mostly(['Hello', '{prompt}', "$& $' $(exit)"]),
    workdir: sometimes(mostly(['sub', 'sub/a.txt', '..'])),
    request_id: sometimes(awkwardText),
  });
  const followUps = fc.record({
    op: fc.constantFrom('start', 'steer', 'interrupt'),
    job_id,
    prompt: mostly(['Go on']),
  });
  await expectCleanAnswers({
    client,
    tool: 'agent_run',
    inputs: fc.oneof(starts, starts, followUps),
    runs: 40,
    state: () => gateway.records().database.all('SELECT id FROM jobs'),
    isRefusal: ({ isError, facts }) => isError && !facts.job_id,
  });
});
