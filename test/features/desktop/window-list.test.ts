import { expect, test, vi } from 'vitest';
import type { Layer, Screen } from '../../../src/desktop/driver.js';
import { WindowList } from '../../../src/desktop/host/window-list.js';

const children = vi.hoisted(() => vi.fn());
vi.mock('@crowecawcaw/xa11y', () => ({
  default: { App: { list: async () => [{ pid: 7, name: 'editor', children }] } },
}));

test('a new window keeps its id if its app falls silent before the window system lists it', async () => {
  const bounds = { x: 0, y: 0, width: 100, height: 100 };
  const permissions = [{ name: 'accessibility' as const }];
  const screen: Screen = { locked: false, permissions, displays: [], layers: [] };
  const list = new WindowList();
  children.mockResolvedValue([{ role: 'window', name: 'Notes', visible: true, raw: {}, bounds }]);
  const [{ id }] = (await list.survey(screen)).windows;

  children.mockResolvedValue([]);
  const owner = { pid: 7, names: ['editor'], title: 'Notes' };
  const layer: Layer = { ...owner, id: '1', bounds, kind: 'window', state: 'shown', active: true };
  const { windows } = await list.survey({ ...screen, layers: [layer] });
  expect(windows).toMatchObject([{ id, layerId: '1' }]);
});
