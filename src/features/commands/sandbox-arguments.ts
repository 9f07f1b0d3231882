import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { SandboxRequest } from '../../approvals/action.js';
import type { Call } from '../../calls/tool.js';
import { Failure } from '../../lib/failure.js';
import type { PathRequest } from '../../policy/guard.js';
import { hostSchema } from '../../policy/schema.js';

const MAX_ITEMS = 20;

const list = z
  .array(z.string().min(1))
  .refine((items) => items.length <= MAX_ITEMS, `may have ${MAX_ITEMS} items`)
  .optional();

/** The arguments have the same names as in Codex, since models already know those. */
export const sandboxArguments = {
  sandbox_permissions: z
    .enum(['use_default', 'with_additional_permissions', 'require_escalated'])
    .optional()
    .describe('The last two ask the owner. require_escalated runs with no sandbox'),
  additional_permissions: z
    .strictObject({ read: list, write: list, hosts: list })
    .optional()
    .describe('Paths, and hosts such as github.com or localhost:5432'),
  justification: z
    .string()
    .refine((text) => text.length <= 1000, 'may have 1000 characters')
    .optional()
    .describe('Why, for the owner'),
  prefix_rule: list.describe('First words that the owner may always allow, like ["git","pull"]'),
};

type SandboxInput = z.output<z.ZodObject<typeof sandboxArguments>> & { env?: object };

export function sandboxRequest(
  given: SandboxInput,
  call: Call<{ workdir: PathRequest }>,
): SandboxRequest {
  const request = {
    kind: 'sandbox',
    prefix: given.prefix_rule?.length ? given.prefix_rule : undefined,
    setsEnvironment: Object.keys(given.env ?? {}).length > 0,
  } as const;
  if (given.sandbox_permissions === 'require_escalated')
    return { ...request, outside: 'The client asks to leave the sandbox.' };

  const { read = [], write = [], hosts = [] } = given.additional_permissions ?? {};
  if (read.length + write.length + hosts.length === 0) {
    if (given.sandbox_permissions !== 'with_additional_permissions') return request;
    throw new Failure(
      'invalid_arguments',
      'additional_permissions names nothing. Give read, write or hosts.',
    );
  }
  const real = (path: string): string =>
    call.policy.guard.resolveRequested({ path, base: call.paths.workdir.absolute });
  const absent = write.find((path) => !existsSync(real(path)));
  if (absent !== undefined && call.paths.workdir.workspace.confine) {
    throw new Failure(
      'invalid_arguments',
      `additional_permissions.write: ${absent} does not exist. Name the existing folder in which it is to be made.`,
    );
  }
  return {
    ...request,
    permissions: { read: read.map(real), write: write.map(real), hosts: hosts.map(hostOf) },
  };
}

function hostOf(given: string): string {
  const host = given
    .toLowerCase()
    .replace(/^[a-z]+:\/\/|\/$/g, '')
    .replace(/^(127\.0\.0\.1|\[::1\])(?=:|$)/, 'localhost');
  if (host !== 'localhost' && hostSchema.safeParse(host).success) return host;
  throw new Failure(
    'invalid_arguments',
    'additional_permissions.hosts: write a host as example.com, *.example.com or localhost:5432.',
  );
}
