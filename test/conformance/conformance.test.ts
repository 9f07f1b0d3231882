import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/cleanup.js';
import { startGateway, type TestGateway } from '../support/gateway.js';
import { freePort, serveOnLoopback } from '../support/loopback.js';
import { lacks, programPath } from '../support/needs.js';
import { openConsent } from '../support/oauth.js';

const SUITE = resolve('node_modules/@modelcontextprotocol/conformance/dist/index.js');

function runSuite(args: string[]) {
  const results = temporaryFolder();
  const child = execa(programPath('node'), [SUITE, ...args, '-o', results], {
    reject: false,
    all: true,
  });
  async function checks() {
    await child;
    return readdirSync(results, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('checks.json'))
      .flatMap((name): { id: string; status: string }[] =>
        JSON.parse(readFileSync(join(results, name), 'utf8')),
      );
  }
  return { child, checks };
}

describe.skipIf(lacks('node24'))('the official conformance suite', () => {
  let gateway: TestGateway;
  let proxyUrl: string;

  beforeAll(async () => {
    let token = '';
    // The suite has no option for a token, so a proxy adds one and keeps Host and Origin.
    const proxy = await serveOnLoopback((incoming, outgoing) => {
      const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
      const forwarded = request(
        gateway.url + incoming.url,
        { method: incoming.method, headers },
        (answer) => {
          answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
        },
      );
      outgoing.on('close', () => forwarded.destroy());
      incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
    });
    proxyUrl = proxy.url;
    gateway = await startGateway({
      env: { GATEHOUSE_PUBLIC_URL: proxyUrl, GATEHOUSE_CLIENT_ID: 'suite' },
    });
    ({ token } = await gateway.grant());
  });

  test.each([
    ['server-initialize', []],
    ['ping', []],
    ['tools-list', []],
    ['resources-list', []],
    ['dns-rebinding-protection', []],
    ['http-header-validation', []],
    // These call the suite's test_missing_capability, test_streaming_elicitation and test_logging_tool.
    [
      'server-stateless',
      [
        'sep-2575-server-rejects-undeclared-capability',
        'sep-2575-missing-capability-http-400',
        'sep-2575-http-server-no-independent-requests-on-stream',
        'sep-2575-server-no-log-without-loglevel',
      ],
    ],
    // Gatehouse has no prompts.
    ['caching', ['sep-2549-prompts-list-caching-hints']],
  ])('passes %s, but for the checks that need fixtures: %j', async (scenario, needFixtures) => {
    const args = ['server', '--url', `${proxyUrl}/mcp`, '--scenario', scenario];
    const checks = await runSuite(args).checks();
    const idsOf = (wanted: string) =>
      checks.filter(({ status }) => status === wanted).map(({ id }) => id);
    expect(idsOf('FAILURE')).toEqual(needFixtures);
    expect(idsOf('SUCCESS')).not.toEqual([]);
  });

  test('passes both authorization scenarios', async () => {
    const { child, checks } = runSuite([
      'authorization',
      '--url',
      proxyUrl,
      '--client-id',
      'suite',
      '-p',
      String(await freePort()),
    ]);
    let printed = '';
    child.all.on('data', (chunk) => (printed += chunk));
    const authorizeUrl = /http:\S+\/oauth\/authorize\?\S+(?=\s)/;
    await expect.poll(() => printed).toMatch(authorizeUrl);
    const consent = await openConsent(gateway, authorizeUrl.exec(printed)?.[0] ?? '');
    const answer = await consent.submit({ pin: await consent.pin() });
    await fetch(answer.headers.get('location') ?? '');

    const statuses = Object.fromEntries((await checks()).map(({ id, status }) => [id, status]));
    expect(statuses).toMatchObject({
      'authorization-server-metadata': 'SUCCESS',
      'authorization-code-grant': 'SUCCESS',
    });
    expect(new Set(Object.values(statuses))).toEqual(new Set(['SUCCESS']));
  });
});
