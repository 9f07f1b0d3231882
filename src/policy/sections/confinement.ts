import { section } from '../fields.js';

export const confinementSchema = section({}).prefault({});
