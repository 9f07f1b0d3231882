import { section, texts } from '../fields.js';

export const desktopSchema = section({
  allow: texts
    .default([])
    .describe('If set, the only apps to use. An exact name also lifts a built-in denial.'),
  deny: texts.default([]).describe('Apps never to see or use, on top of the built-in ones.'),
}).prefault({});
