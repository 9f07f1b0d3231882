import { section } from '../fields.js';

export const rulesSchema = section({}).prefault({});
