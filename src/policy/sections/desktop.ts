import { section } from '../fields.js';

export const desktopSchema = section({}).prefault({});
