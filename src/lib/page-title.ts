/** No other site or project would choose this, so the desktop tools know Gatehouse's pages by it. */
export const OWN_PAGE_MARK = 'Gatehouse (owner only)';

export function pageTitle(name: string): string {
  return `${name} · ${OWN_PAGE_MARK}`;
}
