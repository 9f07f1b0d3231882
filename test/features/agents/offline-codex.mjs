// Runs the real Codex against a stand-in model. Start it in a network namespace of its own.
// The model obeys the last user message: "hold FILE" waits for that file, "run LINE" asks to run
// the line outside the sandbox, "try LINE" runs it inside, "add FILE" patches, "flood FILE" does so at great length, and
// "fail" is an error. Its answer lists what the user has said.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('There is a network here.');

function say(text) {
  return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
}

function execute(call) {
  return {
    type: 'function_call',
    call_id: randomUUID(),
    name: 'exec_command',
    arguments: JSON.stringify(call),
  };
}

async function answerTo(input) {
  const said = input
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content.at(-1).text)
    .filter((text) => !text.startsWith('<'));
  const [, verb, rest] = /^(\w+) ?(.*)/s.exec(said.at(-1));
  if (input.at(-1).type === 'function_call_output') return say(`Output: ${input.at(-1).output}`);
  if (verb === 'try') return execute({ cmd: rest });
  if (verb === 'fail') return undefined;
  if (verb === 'run') {
    return execute({
      cmd: rest,
      sandbox_permissions: 'require_escalated',
      justification: 'Needed.',
    });
  }
  if (verb === 'add' || verb === 'flood') {
    const lines = '+by Codex\n'.repeat(verb === 'add' ? 1 : 20_001);
    const patch = `*** Begin Patch\n*** Add File: ${rest}\n${lines}*** End Patch`;
    return execute({ cmd: `apply_patch <<'EOF'\n${patch}\nEOF` });
  }
  if (verb === 'hold') {
    writeFileSync(`${rest}.held`, '');
    while (!existsSync(rest)) await sleep(50);
  }
  return say(`Heard: ${said.join(' | ')}`);
}

const model = createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(404).end();
  const item = await answerTo((await json(request)).input);
  if (!item) return response.writeHead(400).end('{"error":{"message":"The model refused."}}');
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const events = [
    { type: 'response.created', response: { id: 'response' } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'response' } },
  ];
  response.end(
    events.map((one) => `event: ${one.type}\ndata: ${JSON.stringify(one)}\n\n`).join(''),
  );
}).listen(18_080, '127.0.0.1');
await once(model, 'listening');

const config = join(process.env.CODEX_HOME, 'config.toml');
mkdirSync(process.env.CODEX_HOME, { recursive: true });
if (!existsSync(config)) {
  writeFileSync(
    config,
    `model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
[model_providers.stand-in]
name = "Stand-in"
base_url = "http://127.0.0.1:18080/v1"
wire_api = "responses"
`,
  );
}

const codex = createRequire(import.meta.url).resolve('@openai/codex/bin/codex.js');
const child = spawn(process.execPath, [codex, ...process.argv.slice(2)], { stdio: 'inherit' });
const [exitCode] = await once(child, 'exit');
process.exit(exitCode ?? 1);
