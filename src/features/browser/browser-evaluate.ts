import { z } from 'zod';
import { PAGE_CHARACTERS } from '../../lib/reply.js';
import { defineTool, type Tool } from '../../calls/tool.js';
import { settle } from './navigation.js';
import { HIDDEN } from './passwords.js';
import { runScript } from './script.js';
import type { Tabs } from './tabs.js';

const ENTERS_VALUES = /passw|pwd|\.value\s*=[^=]/i;
const STRING_LITERAL = /(["'`])(?:\\.|(?!\1)[^\\])*\1/gs;
const RECORDED_CHARACTERS = 4000;

export function browserEvaluate(tabs: Tabs): Tool {
  /** A script that may type a password is recorded without its strings. */
  function recorded({ tab_id, script }: Record<string, unknown>): unknown {
    if (typeof script !== 'string') return { tab_id };
    const start = tabs.maskPasswords(script).slice(0, RECORDED_CHARACTERS);
    return {
      tab_id,
      script: ENTERS_VALUES.test(script) ? start.replace(STRING_LITERAL, HIDDEN) : start,
    };
  }

  return defineTool({
    name: 'browser_evaluate',
    description: 'Runs JavaScript in a tab, as its console would, and gives the value as JSON.',
    input: z.strictObject({
      tab_id: z.string(),
      script: z.string().min(1),
      timeout_ms: z.int().min(1).max(30_000).default(10_000),
    }),
    scope: 'mcp:browser',
    effect: 'destroy',
    openWorld: true,
    recorded,
    risk: ({ tab_id }, { caller }) => {
      const tab = tabs.find(tab_id, caller.grant.id);
      if (!tab.isInOwnersBrowser) return undefined;
      return `It runs a script on ${URL.parse(tab.page.url())?.host} in your own browser, which can press anything there.`;
    },
    handler: ({ tab_id, script, timeout_ms }, call) =>
      tabs.use(tab_id, call, async (tab, wasReopened) => {
        if (wasReopened) {
          const text = [
            'The script did not run. Check the page, then send it again.',
            ...tab.takeNotes(),
          ];
          return { error: 'tab_reopened', facts: { tab_id }, text: text.join('\n') };
        }
        const { passwords } = tab.origin;
        tab.requireNoDialog();
        await passwords.collect(tab.page);
        tab.requireReachable();

        const startedAt = await tab.beginActing();
        const json = await runScript(tab, script, timeout_ms);
        await settle(tab, startedAt, call.deadline);
        tab.requireNoDialog();
        await Promise.all([passwords.collect(tab.page), tabs.keepLogins(tab)]);
        if (tab.blocked) throw tab.blocked;
        tab.requireReachable();

        const value = passwords.mask(json ?? 'undefined');
        const isCut = value.length > PAGE_CHARACTERS;
        if (isCut) tab.note(`[The value was cut at ${PAGE_CHARACTERS} characters. Return less.]`);
        return {
          facts: { tab_id },
          text: [value.slice(0, PAGE_CHARACTERS), ...tab.takeNotes()].join('\n'),
        };
      }),
  });
}
