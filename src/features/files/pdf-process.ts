import { buffer } from 'node:stream/consumers';
import { getDocumentProxy } from 'unpdf';

// Takes a PDF on standard input and prints its text.
const data = new Uint8Array(await buffer(process.stdin));
const document = await getDocumentProxy(data, { verbosity: 0 });
for (let number = 1; number <= document.numPages; number++) {
  const page = await document.getPage(number);
  const { items } = await page.getTextContent();
  const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''));
  const body = text.join('').trim() || '(No text. The page may be a scan.)';
  process.stdout.write(`--- page ${number} of ${document.numPages} ---\n${body}\n`);
  page.cleanup();
}
