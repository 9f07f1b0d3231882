import { z } from 'zod';
import { section } from '../fields.js';

const pattern = z.string().trim().min(1).optional();

const conditionsSchema = section({
  command: pattern.describe('The first words of a command. * stands for any characters.'),
  tool: pattern.describe('The name of a tool. * stands for any characters.'),
  path: pattern.describe('A pattern for paths in a workspace, written as for "deny".'),
}).refine((rule) => Object.keys(rule).length > 0, 'a rule needs a command, a tool or a path');

const ruleSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { command: value } : value),
  conditionsSchema,
);

const ruleList = z
  .preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(ruleSchema))
  .default([]);

export const rulesSchema = section({
  deny: ruleList.describe('Refused in every mode.'),
  ask: ruleList.describe('Needs your approval in every mode.'),
  allow: ruleList.describe('Runs without the approval that the mode would ask for.'),
}).prefault({});

export type Rule = z.output<typeof ruleSchema>;
