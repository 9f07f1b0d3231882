import { section } from '../fields.js';

export const browserSchema = section({}).prefault({});
