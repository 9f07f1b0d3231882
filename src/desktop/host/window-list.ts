import xa11y, { type App, type Element } from '@crowecawcaw/xa11y';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../lib/durations.js';
import { Failure, messageOf } from '../../lib/failure.js';
import { pageTitles } from './elements.js';
import { isBrowser } from '../app-rules.js';
import type { AppWindow, Screen, DesktopState } from '../driver.js';
import { earlyId, type Entry, join, windowsAmong } from './window-matching.js';

const ANSWER_TIME_MS = 4 * SECOND;
const TIMED_OUT = Symbol('silent');

/** Joins the window system's list with the accessibility library's. */
export class WindowList {
  private entries = new Map<string, Entry>();
  private lastListed: App[] = [];
  private readonly lastResponsive = new LRUCache<string, Entry>({ max: 1000 });
  private readonly aliases = new LRUCache<string, string>({ max: 1000 });
  private readonly overdue = new Set<string>();

  find(windowId: string): Entry {
    const entry = this.entries.get(windowId);
    if (!entry) throw new Failure('no_window', 'The window has closed. See desktop_windows.');
    return entry;
  }

  async survey(screen: Screen): Promise<DesktopState> {
    const unresponsivePids: number[] = [];
    const apps = await this.apps(screen);
    const accessible = await Promise.all(
      apps.map(async (app) => {
        // An app may quit between being listed and being asked.
        const read = (): Promise<Element[]> => app.children().catch(() => []);
        const children = await this.withinTimeLimit(`children ${app.pid}`, read);
        if (children !== TIMED_OUT) return windowsAmong(app, children);
        unresponsivePids.push(app.pid ?? 0);
        return [];
      }),
    );
    const entries = join(accessible.flat(), screen.layers);
    for (const entry of entries) this.keepId(entry);
    const unresponsive = entries.filter(({ window }) => unresponsivePids.includes(window.pid));
    await Promise.all(unresponsive.map((entry) => this.reachDirectly(entry)));
    await Promise.all(
      entries.filter(({ window }) => isBrowser(window)).map((entry) => this.findPages(entry)),
    );
    for (const entry of entries) if (entry.element) this.lastResponsive.set(entry.window.id, entry);
    this.entries = new Map(entries.map((entry) => [entry.window.id, entry]));
    return { ...screen, unresponsivePids, windows: entries.map(({ window }) => window) };
  }

  /** A new window may be in one list a moment before it is in the other. Its first id stays. */
  private keepId({ window, element }: Entry): void {
    // If the app has stopped answering meanwhile, there is no element to go by.
    const isSame = ({ id, pid, title }: AppWindow): boolean =>
      element ? id === earlyId(window.pid, element) : pid === window.pid && title === window.title;
    const early = [...this.entries.values()]
      .map((entry) => entry.window)
      .find((known) => !known.layerId && isSame(known));
    if (early && window.layerId && (element || !this.entries.has(window.id)))
      this.aliases.set(window.id, early.id);
    window.id = this.aliases.get(window.id) ?? window.id;
  }

  /** On Linux, listing any app's windows waits for a frozen app, but a known window still answers. */
  private async reachDirectly(entry: Entry): Promise<void> {
    const { id } = entry.window;
    const { element, window } = this.lastResponsive.get(id) ?? {};
    if (!element || !window) return;
    const ask = (): Promise<unknown> => element.children().catch(() => TIMED_OUT);
    if ((await this.withinTimeLimit(`window ${id}`, ask)) === TIMED_OUT) return;
    const { names, dialog, modal } = window;
    entry.window = { ...entry.window, names, dialog, modal, hasTree: true };
    entry.element = element;
  }

  /** A window's title names one page at most, and none if the window has been given a name. */
  private async findPages({ window, element }: Entry): Promise<void> {
    const pages =
      element && (await this.withinTimeLimit(`pages ${window.id}`, () => pageTitles(element)));
    window.pages = Array.isArray(pages) ? pages : [];
  }

  /** One frozen app stalls the whole list, so the last list is used in its place. */
  private async apps({ permissions }: Screen): Promise<App[]> {
    const permission = permissions.find(({ name }) => name === 'accessibility');
    if (!permission || permission.problem) return [];
    try {
      const listed = await this.withinTimeLimit('list', () => xa11y.App.list());
      if (listed !== TIMED_OUT) this.lastListed = listed;
      return this.lastListed;
    } catch (error) {
      permission.problem = `The accessibility service cannot be reached. On Linux, install at-spi2-core and start Gatehouse inside the desktop session. (${messageOf(error)})`;
      return [];
    }
  }

  /** Gives up on a slow answer, and does not ask again until that answer has come. */
  private withinTimeLimit<Result>(
    question: string,
    ask: () => Promise<Result>,
  ): Promise<Result | typeof TIMED_OUT> {
    if (this.overdue.has(question)) return Promise.resolve(TIMED_OUT);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.overdue.add(question);
        resolve(TIMED_OUT);
      }, ANSWER_TIME_MS);
      void ask()
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(timer);
          this.overdue.delete(question);
        });
    });
  }
}
