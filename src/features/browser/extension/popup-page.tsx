import { renderToString } from 'preact-render-to-string';
import { pageTitle } from '../../../lib/page-title.js';

export const POPUP_STYLES = `
:root { color-scheme: light dark; }
body { width: 320px; margin: 0; padding: 16px; font: 13px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 16px; }
h2 { margin: 16px 0 4px; font-size: 12px; text-transform: uppercase; letter-spacing: 0.04em; }
p { margin: 0; }
ul { margin: 0; padding: 0; list-style: none; }
li { display: flex; gap: 12px; align-items: center; padding: 6px 0; }
li div { flex: 1; min-width: 0; }
.title { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.quiet, h2 { color: light-dark(#57606a, #a8b1bb); }
.controlled { color: light-dark(#b42318, #ff9d94); font-weight: 600; }
button { padding: 6px 12px; border: 0; border-radius: 6px; font: inherit; cursor: pointer; }
button { color: white; background: #1f5fbf; }
button.stop { background: #b42318; }
footer { margin-top: 12px; padding-top: 12px; border-top: 1px solid light-dark(#d8dee4, #444c56); }
`;

/** The popup's fixed parts. `web/popup.ts` fills them in. */
export function renderPopup(): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <title>{pageTitle('Sharing')}</title>
        <link rel="stylesheet" href="popup.css" />
        <script type="module" src="popup.js" />
      </head>
      <body>
        <h1>Gatehouse</h1>
        <p id="status" class="quiet" role="status" />
        <h2>This tab</h2>
        <ul id="current" />
        <section id="more" hidden>
          <h2>Other shared tabs</h2>
          <ul id="others" />
        </section>
        <footer>
          <label>
            <input id="claiming" type="checkbox" /> Allow claiming any tab
          </label>
          <p class="quiet">Assistants can then list, use and open tabs here, signed in as you.</p>
        </footer>
      </body>
    </html>
  );
  return `<!doctype html>${renderToString(page)}`;
}
