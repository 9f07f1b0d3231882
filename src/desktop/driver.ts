import type { Point, Rect, Size } from './geometry.js';

/** The names and title that the app policy matches. */
export interface AppIdentity {
  pid: number;
  /** Every name of the app, the friendliest first. */
  names: string[];
  title: string;
}

/** Anything that the window system draws, whether or not it has an accessibility tree. */
export interface Layer extends AppIdentity {
  id: string;
  bounds: Rect;
  /** An `overlay` is a menu, tooltip, panel or the desktop itself, and may be transparent. */
  kind: 'window' | 'overlay';
  state: 'shown' | 'minimized' | 'hidden';
  active: boolean;
}

export interface Display extends Rect {
  scale: number;
  /** The part that panels and docks leave free. */
  workArea: Rect;
}

export interface Permission {
  name: 'accessibility' | 'screen' | 'input';
  /** Set when the permission is missing: the cause and the remedy. */
  problem?: string;
}

export interface Screen {
  locked: boolean;
  permissions: Permission[];
  displays: Display[];
  /** Topmost first. */
  layers: Layer[];
}

export interface AppWindow extends AppIdentity {
  id: string;
  layerId?: string;
  bounds?: Rect;
  active: boolean;
  minimized: boolean;
  dialog: boolean;
  modal: boolean;
  /** False if the app offers no accessibility tree, or is not answering. */
  hasTree: boolean;
  /** For a browser: the titles of the pages in view, as far as its tree tells. */
  pages?: string[];
}

export interface DesktopState extends Screen {
  windows: AppWindow[];
  /** Apps that are not answering, whose windows may therefore be missing. */
  unresponsivePids: number[];
}

export interface UiNode {
  /** For acting on the element soon after it was read. */
  handle: number;
  /** The toolkit's own identity for the element, where it has one. */
  nativeId?: string;
  role: string;
  name: string;
  /** Never set for a secure field. */
  value?: string;
  bounds?: Rect;
  actions: string[];
  states: State[];
  children: UiNode[];
}

export type State =
  | 'disabled'
  | 'focused'
  | 'editable'
  | 'secure'
  | 'selected'
  | 'checked'
  | 'mixed'
  | 'expanded'
  | 'collapsed'
  | 'submenu';

export interface UiTree {
  nodes: UiNode[];
  /** False if the window was too large or slow to read to the end. */
  complete: boolean;
}

export type ElementRequest =
  | { do: 'action'; name: string }
  | { do: 'set' | 'insert'; text: string }
  | { do: 'select'; start: number; end: number };

export type WindowRequest =
  | { do: 'activate' | 'minimize' | 'maximize' | 'restore' | 'close' }
  | { do: 'move'; to: Point }
  | { do: 'resize'; to: Size };

export type InputRequest =
  | { do: 'key'; key: string; held: string[] }
  | { do: 'move'; at: Point }
  | { do: 'click'; at: Point; button: 'left' | 'right' | 'middle'; count: number }
  | { do: 'drag'; at: Point; to: Point }
  | { do: 'scroll'; at: Point; by: Point };

export interface Pixels extends Size {
  rgba: Buffer;
}

/** All that the tools need of the operating system. It applies no policy. */
export interface Driver {
  survey(): Promise<DesktopState>;
  /** The window must have been in a recent survey. */
  readTree(windowId: string): Promise<UiTree>;
  useElement(handle: number, request: ElementRequest): Promise<void>;
  useWindow(windowId: string, request: WindowRequest): Promise<void>;
  sendInput(request: InputRequest): Promise<void>;
  capture(region: Rect): Promise<Pixels>;
  /** For systems whose trees do not mark password fields. */
  isFocusSecure(): Promise<boolean>;
}

export interface DriverRequest {
  id: number;
  method: keyof Driver;
  args: unknown[];
}

export interface DriverResponse {
  id: number;
  result?: unknown;
  failure?: { code: string; message: string };
}

/** What the accessibility library does not tell: stacking order, displays, permissions, the lock. */
export interface WindowSystem {
  look(): Promise<Screen>;
  /** Raises a window that has no accessibility tree. */
  activate?(layerId: string): Promise<void>;
  isFocusSecure?(): Promise<boolean>;
}
