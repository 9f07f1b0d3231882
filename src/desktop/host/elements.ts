import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Element } from '@crowecawcaw/xa11y';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import type { ElementRequest, State, UiNode, UiTree } from '../driver.js';
import type { Rect } from '../geometry.js';

const MAX_ELEMENTS = 3000;
const MAX_READ_MS = 10 * SECOND;
const NOISE = new Set(['separator', 'scroll_bar', 'scroll_thumb']);
const MAY_HOLD_PAGE = new Set([
  'web_area',
  'group',
  'split_group',
  'tab_group',
  'window',
  'unknown',
]);
/** GTK puts whatever is scrolled out of view at the smallest 32-bit coordinates. */
const FAR_AWAY = -1_000_000;

/** Reads trees, and keeps the elements for a while so that they can be acted on. */
export class Elements {
  private readonly known = new LRUCache<number, Element>({ max: 5 * MAX_ELEMENTS });
  // Random, so that a handle from a crashed process means nothing to its successor.
  private lastHandle = randomInt(2 ** 47);

  /** Level by level, so that a huge list is cut short rather than the buttons after it. */
  async read(window: Element, attached: Element[], limitMs = MAX_READ_MS): Promise<UiTree> {
    const overdue = sleep(limitMs, undefined, { ref: false });
    const nodes: UiNode[] = [];
    const queue = [...(await window.children()), ...attached].map((element) => ({
      element,
      siblings: nodes,
    }));
    let count = 0;
    for (const { element, siblings } of queue) {
      if (!element.visible || NOISE.has(element.role)) continue;
      if (++count > MAX_ELEMENTS) return { nodes, complete: false };
      const node = this.describe(element);
      siblings.push(node);
      if (isClosedMenu(node) || node.states.includes('secure')) continue;
      const children = await Promise.race([overdue, element.children()]);
      if (!children) return { nodes, complete: false };
      for (const child of children) queue.push({ element: child, siblings: node.children });
    }
    return { nodes, complete: true };
  }

  async use(handle: number, request: ElementRequest): Promise<void> {
    const element = this.known.get(handle);
    if (!element) throw new Failure('stale_ref', 'The element is no longer known. Look again.');
    switch (request.do) {
      case 'action':
        return element.performAction(request.name);
      case 'insert':
        return element.typeText(request.text);
      case 'select':
        return element.selectText(request.start, request.end);
      case 'set':
        return element.numericValue === null
          ? element.setValue(request.text)
          : element.setNumericValue(Number(request.text));
    }
  }

  private describe(element: Element): UiNode {
    const { raw } = element;
    const states = statesOf(element, raw);
    this.known.set(++this.lastHandle, element);
    return {
      handle: this.lastHandle,
      // Elsewhere `stableId` is a name that the developer chose, which need not be unique.
      nativeId: typeof raw.object_path === 'string' ? raw.object_path : undefined,
      role: element.role,
      name: element.name?.trim() ?? '',
      value: states.includes('secure') ? undefined : (element.value ?? undefined),
      bounds: boundsOf(element),
      actions: element.actions,
      states,
      children: [],
    };
  }
}

/** Looks only inside the boxes that lay a browser's window out, and not into the pages. */
export async function pageTitles(element: Element): Promise<string[]> {
  if (element.role === 'web_area') return [element.name ?? ''];
  const children = await element.children().catch(() => []);
  const boxes = children.filter(({ role, visible }) => visible && MAY_HOLD_PAGE.has(role));
  return (await Promise.all(boxes.map(pageTitles))).flat();
}

export function boundsOf({ bounds }: Element): Rect | undefined {
  return bounds && bounds.x > FAR_AWAY && bounds.width > 0 ? bounds : undefined;
}

function statesOf(element: Element, raw: Element['raw']): State[] {
  const nativeKinds = [raw.atspi_role, raw.ax_role, raw.ax_subrole, raw.class_name].join(' ');
  const states: Record<State, boolean> = {
    disabled: !element.enabled,
    focused: element.focused,
    editable: element.editable,
    secure: /password|SecureTextField/i.test(nativeKinds),
    selected: element.selected,
    checked: element.checked === 'on',
    mixed: element.checked === 'mixed',
    expanded: element.expanded === true,
    collapsed: element.expanded === false,
    submenu: element.role === 'menu_item' && raw.atspi_role === 'menu',
  };
  return (Object.keys(states) as State[]).filter((state) => states[state]);
}

/** Closed menus are most of a typical tree, and none of what the window shows. */
function isClosedMenu({ role, states }: UiNode): boolean {
  return role === 'menu_item' && !states.includes('selected') && !states.includes('expanded');
}
