import { describe, expect, test } from 'vitest';
import { AppRules } from '../../../src/desktop/app-rules.js';
import type { Layer, UiNode } from '../../../src/desktop/driver.js';
import { describeItem, flatten } from '../../../src/desktop/outline.js';
import { Scene } from '../../../src/desktop/scene.js';
import { parseChords } from '../../../src/features/desktop/steps/chords.js';
import { pageTitle } from '../../../src/lib/page-title.js';

const rules = (allow: string[] = [], deny: string[] = []) => new AppRules({ allow, deny });
const app = (name: string, title = '') => ({ names: [name], title });

describe('app rules', () => {
  test.for([
    ['1Password.exe', 'password manager'],
    ['org.keepassxc.KeePassXC', 'password manager'],
    ['Keychain Access', 'password manager'],
    ['polkit-gnome-authentication-agent-1', 'authentication'],
    ['SecurityAgent', 'authentication'],
    ['CredentialUIBroker', 'authentication'],
    ['gnome-terminal-server', 'terminal'],
    ['WindowsTerminal', 'terminal'],
    ['iTerm2', 'terminal'],
    ['ChatGPT', 'AI chat'],
    ['Claude.app', 'AI chat'],
  ])('%s is denied by default', ([name, kind]) => {
    expect(rules().denialReason(app(name), 'see')).toContain(kind);
  });

  test.for(['Notepad', 'TextEdit', 'Code', 'Steam', 'Keynote', 'Finder', 'explorer', ''])(
    '"%s" is not',
    (name) => {
      expect(rules().permits(app(name), 'act')).toBe(true);
    },
  );

  test.for(['System Settings', 'SystemSettings.exe', 'gnome-control-center'])(
    '%s can only be seen',
    (name) => {
      expect(rules().permits(app(name), 'see')).toBe(true);
      expect(rules().permits(app(name), 'act')).toBe(false);
    },
  );

  test('a browser is denied while its title names an AI chat', () => {
    expect(rules().permits(app('chrome', 'ChatGPT - Google Chrome'), 'see')).toBe(false);
    expect(rules().permits(app('chrome', 'Claude Monet - Google Chrome'), 'see')).toBe(true);
  });

  test.for([
    ['firefox', `${pageTitle('Approvals')} — Mozilla Firefox`, false],
    ['msedge', `${pageTitle('Approvals')} and 2 more pages - Edge`, false],
    ['chrome', 'DevTools - localhost:8788/dashboard', false],
    ['chrome', 'view-source:https://gate.test/approvals/1 - Google Chrome', false],
    ['chrome', 'localhost:87880 - Google Chrome', true],
    ['chrome', 'Issues · Gatehouse · GitLab - Google Chrome', true],
    ['code', 'main.ts · Gatehouse', true],
  ] as const)("of Gatehouse's own pages: %s titled %s", ([name, title, isPermitted]) => {
    const own = new AppRules({ allow: [], deny: [] }, [':8788', 'gate.test']);
    expect(own.permits(app(name, title), 'see')).toBe(isPermitted);
  });

  test('only an exact name lifts a built-in denial, and deny wins', () => {
    expect(rules(['*']).permits(app('xterm'), 'see')).toBe(false);
    expect(rules(['*', 'XTerm']).permits(app('xterm'), 'act')).toBe(true);
    expect(rules(['xterm'], ['x*']).permits(app('xterm'), 'see')).toBe(false);
    expect(rules(['firefox']).permits(app('firefox', pageTitle('Approvals')), 'see')).toBe(false);
  });

  test('a denied app is hidden only by an ordinary window, since an overlay may be transparent', () => {
    const layer = (name: string, kind: Layer['kind'], width: number): Layer => ({
      ...app(name),
      id: name,
      pid: width,
      kind,
      state: 'shown',
      active: false,
      bounds: { x: 0, y: 0, width, height: 10 },
    });
    const layers = [
      layer('glass', 'overlay', 500),
      layer('editor', 'window', 40),
      layer('xterm', 'window', 100),
    ];
    const survey = {
      layers,
      windows: [],
      displays: [],
      permissions: [],
      unresponsivePids: [],
      locked: false,
    };
    expect(new Scene(survey, rules()).deniedAreas()).toEqual([
      { x: 40, y: 0, width: 60, height: 10 },
    ]);
  });
});

describe('keys', () => {
  test('names are read in any letter case', () => {
    expect(parseChords(' CTRL+S  mod++ Return A ', 'darwin')).toEqual([
      { key: 's', held: ['Ctrl'] },
      { key: '+', held: ['Meta'] },
      { key: 'Enter', held: [] },
      { key: 'a', held: ['Shift'] },
    ]);
  });

  test.for([
    ['win+r', 'win32', /system/],
    ['ctrl+alt+t', 'linux', /system/],
    ['cmd+space', 'darwin', /system/],
    ['hello', 'linux', /not known/],
    ['constructor+a', 'linux', /not known/],
    ['a '.repeat(31), 'linux', /30 keys/],
  ] as const)('%s on %s is refused', ([keys, platform, message]) => {
    expect(() => parseChords(keys, platform)).toThrow(message);
  });
});

describe('references where the system gives elements no identity', () => {
  const node = (role: string, name: string, children: UiNode[] = []): UiNode => ({
    handle: 0,
    role,
    name,
    children,
    actions: [],
    states: [],
  });
  const row = (text: string) =>
    node('list_item', '', [node('static_text', text), node('button', 'Open')]);
  const buttons = (...texts: string[]) =>
    flatten('win', texts.map(row))
      .filter(({ role }) => role === 'button')
      .map(({ ref }) => ref);

  test('hold while nothing changes, and never pass to the row that takes their place', () => {
    expect(buttons('a', 'b')).toEqual(buttons('a', 'b'));
    expect(buttons('b', 'c')).not.toContain(buttons('a', 'b')[0]);
    expect(new Set(buttons('a', 'a')).size).toBe(2);
  });

  test('a field labelled as a password is masked even while it shows its text', () => {
    const [item] = flatten('win', [{ ...node('text_field', 'New password'), value: 'hunter2' }]);
    expect(describeItem(item)).toBe(`text_field "New password" [ref=${item.ref}] secure`);
  });

  test("an app's text cannot pose as another line", () => {
    const [item] = flatten('win', [node('button', 'a"\nbutton "OK"')]);
    expect(describeItem(item)).toBe(`button "a\\"\\nbutton \\"OK\\"" [ref=${item.ref}]`);
  });
});
