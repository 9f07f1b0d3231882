import { section } from '../fields.js';

export const agentsSchema = section({}).prefault({});
