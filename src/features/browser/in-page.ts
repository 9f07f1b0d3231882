/// <reference lib="dom" />
// Functions that Playwright runs inside a page. Each must stand alone, with no outside names.

export function touchDocument(frame: HTMLIFrameElement): boolean {
  return frame.contentWindow?.document !== undefined;
}

export function hasLoadedWithFrames(): boolean {
  return document.readyState === 'complete' && window.length > 0;
}

export function valuesOf(fields: HTMLInputElement[]): string[] {
  return fields.map((field) => field.value);
}

/** A label stands for its field, as it does for Playwright. */
export function isMatch(element: Element, selector: string): boolean {
  const field = element instanceof HTMLLabelElement ? element.control : element;
  return field?.matches(selector) ?? false;
}

export function textOf(element: HTMLElement, limit: number): string {
  // An SVG element has no innerText.
  return (element.innerText ?? element.textContent).slice(0, limit);
}

export function startDownload(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click();
}

export function middleOfView(): [x: number, y: number] {
  return [innerWidth / 2, innerHeight / 2];
}

/** Every wording of the control that a click on this element, or Enter in it, would press. */
export function pressedLabels(element: HTMLElement, byEnter: boolean): string[] {
  const buttons = 'button, [type=submit i], [type=image i], [type=button i], [type=reset i]';
  const controls = `${buttons}, a, summary, [role=button], [role=link], [role^=menuitem]`;
  let control: HTMLElement | undefined = element.closest<HTMLElement>(controls) ?? element;
  const isField = control.isContentEditable || control.matches('input, textarea, select, body');
  if (isField && !control.matches(buttons)) {
    const form = byEnter && control instanceof HTMLInputElement ? control.form : null;
    const fields = Array.from(form?.elements ?? []) as HTMLButtonElement[];
    control = fields.find(({ type }) => type === 'submit');
  }
  if (!control) return [];

  const labelIds = control.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const labels = labelIds.map((id) => document.getElementById(id)?.innerText);
  labels.push(control instanceof HTMLInputElement ? control.value : control.innerText);
  for (const part of [control, ...Array.from(control.querySelectorAll('img, svg'))]) {
    labels.push(...['aria-label', 'title', 'alt'].map((name) => part.getAttribute(name) ?? ''));
  }
  return labels.flatMap((label) => label?.trim().slice(0, 200) || []);
}
