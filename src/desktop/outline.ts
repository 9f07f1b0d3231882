import { sha256 } from '../lib/secrets.js';
import { printable, shorten } from '../lib/text.js';
import type { State, UiNode } from './driver.js';
import { centre, intersection, type Rect } from './geometry.js';

const MAX_SHOWN_CHARACTERS = 200;
const FIELDS = new Set(['text_field', 'combo_box', 'spin_button', 'slider']);
const ROWS = new Set(['list_item', 'table_row', 'tree_item']);
const CONTAINERS = new Set(['group', 'split_group', 'table_cell', 'image', 'unknown', 'window']);
/** These may scroll, and show nothing outside themselves. A tab or a menu item does. */
const CLIPPING = new Set(['group', 'list', 'table']);
const USUAL_ACTIONS = new Set(['press', 'focus', 'set_value', 'type_text', 'scroll_into_view']);
const SHOWN_STATES: State[] = [
  'secure',
  'disabled',
  'selected',
  'checked',
  'mixed',
  'expanded',
  'collapsed',
];
const SECRET_LABEL = /\b(pass(word|phrase|code)|PIN)\b/i;

/** An element as the model knows it. */
export interface Item extends UiNode {
  /** Derived from what the element is, so it stops matching once the element has changed. */
  ref: string;
  depth: number;
  parent?: Item;
}

interface Place {
  identity: string;
  /** The text of the enclosing row: a list reuses its elements for other rows. */
  row: string;
  viewport?: Rect;
  parent?: Item;
}

/** The tree in reading order, without the boxes that only lay it out. */
export function flatten(windowId: string, nodes: UiNode[]): Item[] {
  const items: Item[] = [];

  function visit(siblings: UiNode[], place: Place): void {
    const labelled = siblings.map((node) => withLabel(node, siblings));
    const kindOf = ({ role, name }: UiNode): string => `${role} ${name}`;
    const totals = new Map<string, number>();
    const ordinals = labelled.map((node) => {
      totals.set(kindOf(node), (totals.get(kindOf(node)) ?? 0) + 1);
      return totals.get(kindOf(node));
    });
    labelled.forEach((node, index) => {
      const row = ROWS.has(node.role) ? captionOf(node) : place.row;
      const position = node.nativeId ?? [place.identity, ordinals[index], totals.get(kindOf(node))];
      const identity = sha256(JSON.stringify([windowId, position, kindOf(node), row]));
      const depth = place.parent ? place.parent.depth + 1 : 0;
      const bounds = node.bounds && intersection(node.bounds, place.viewport ?? node.bounds);
      const item = { ...node, bounds, ref: refOf(identity), depth, parent: place.parent };
      if (!isLayout(node)) items.push(item);
      const viewport = CLIPPING.has(node.role) ? (bounds ?? place.viewport) : undefined;
      visit(node.children, {
        identity,
        row,
        viewport,
        parent: isLayout(node) ? place.parent : item,
      });
    });
  }

  visit(nodes, { identity: '', row: '' });
  return items;
}

export function has(item: UiNode | undefined, state: State): boolean {
  return item?.states.includes(state) ?? false;
}

/** An element's name, or else the names of what it holds. */
export function captionOf(node: UiNode): string {
  return node.name || node.children.map(captionOf).filter(Boolean).join(' ');
}

/** One line. Whatever an app wrote is quoted, so it cannot pose as another line. */
export function describeItem(item: Item): string {
  const { role, name, ref, value } = item;
  const actions = item.actions.filter((action) => !USUAL_ACTIONS.has(action));
  const hasValue = value !== undefined && value !== '' && value.trim() !== name;
  const length = Math.max(name.length, value?.length ?? 0);
  return [
    role,
    name && quote(name),
    `[ref=${ref}]`,
    hasValue && `value=${quote(value)}`,
    length > MAX_SHOWN_CHARACTERS && `characters=${length}`,
    ...SHOWN_STATES.filter((state) => has(item, state)),
    actions.length > 0 && `actions=${printable(actions.join(','))}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function quote(text: string): string {
  return printable(JSON.stringify(shorten(text, MAX_SHOWN_CHARACTERS)));
}

export function includesText(whole: string, part: string): boolean {
  const fold = (text: string): string => text.normalize('NFC').replace(/\s+/g, ' ').toLowerCase();
  return fold(whole).includes(fold(part));
}

export function mentions({ name, value }: Item, text: string): boolean {
  return includesText(name, text) || includesText(value ?? '', text);
}

function refOf(identity: string): string {
  const number = Buffer.from(identity, 'base64url').readUInt32BE();
  return `e${number.toString(36)}`;
}

function isLayout({ role, name, value, actions, states }: UiNode): boolean {
  const isBlank = !name && !value && !states.includes('focused');
  return CONTAINERS.has(role) && isBlank && actions.every((action) => action !== 'press');
}

/** Names a bare field after the label to its left, and masks it if that says it holds a secret. */
function withLabel(node: UiNode, siblings: UiNode[]): UiNode {
  if (!FIELDS.has(node.role)) return node;
  const name = node.name || labelBeside(node, siblings);
  const isSecret = node.role === 'text_field' && SECRET_LABEL.test(name);
  if (!isSecret) return { ...node, name };
  return { ...node, name, value: undefined, children: [], states: [...node.states, 'secure'] };
}

function labelBeside({ bounds }: UiNode, siblings: UiNode[]): string {
  let nearest = { name: '', x: -Infinity };
  for (const label of siblings) {
    if (!bounds || !label.bounds || label.role !== 'static_text') continue;
    const { x, y } = centre(label.bounds);
    const isBeside = x < bounds.x && y >= bounds.y && y < bounds.y + bounds.height;
    if (isBeside && x > nearest.x) nearest = { name: label.name, x };
  }
  return nearest.name;
}

/** What a window showed, by reference. A line shows only the start of a long value. */
export type TreeDigest = Map<string, { line: string; digest: string }>;

export function digestTree(items: Item[]): TreeDigest {
  return new Map(
    items.map((item) => [item.ref, { line: describeItem(item), digest: sha256(item.value ?? '') }]),
  );
}

/** `+` appeared, `~` changed, `-` went. */
export function changesBetween(before: TreeDigest, after: TreeDigest): string[] {
  const lines: string[] = [];
  for (const [ref, { line, digest }] of after) {
    const earlier = before.get(ref);
    if (!earlier) lines.push(`+ ${line}`);
    else if (earlier.line !== line || earlier.digest !== digest) lines.push(`~ ${line}`);
  }
  for (const [ref, { line }] of before) if (!after.has(ref)) lines.push(`- ${line}`);
  return lines;
}
