import { dirname, join } from 'node:path';
import { Semaphore } from 'async-mutex';
import { z } from 'zod';
import { PAGE_CHARACTERS, type Reply } from '../../lib/reply.js';
import { defineTool, type Tool } from '../../calls/tool.js';
import { Failure } from '../../lib/failure.js';
import { printable } from '../../lib/text.js';
import type { PathGuard } from '../../policy/guard.js';
import type { Matcher } from '../../policy/patterns.js';
import { globArgument, globMatcher } from './glob.js';
import { statExisting } from '../../workspace/near-misses.js';
import { type Hit, ripgrep, type Search } from './ripgrep.js';

const DEFAULT_LIMIT = 100;
const MAX_QUERY_LENGTH = 2000;

/** Starting a program blocks the gateway for a moment, and ripgrep uses every core anyway. */
const searches = new Semaphore(4);

type Stop = 'limit' | 'size' | 'time';

const ADVICE: Record<Stop, string> = {
  limit: '[There are more. Narrow the search, or raise limit.]',
  size: '[There are more than fit in a reply. Narrow the search.]',
  time: '[Time ran out before every file was searched. Search a smaller folder.]',
};

const query = z
  .string()
  .min(1)
  .refine((text) => text.length <= MAX_QUERY_LENGTH, `is over ${MAX_QUERY_LENGTH} characters`)
  .refine((text) => !/[\n\0]/.test(text), 'must be one line of text');

export const searchFiles: Tool = defineTool({
  name: 'search_files',
  description: 'Finds files by content (query), name (glob) or both. Lower case matches any case.',
  input: z.strictObject({
    query: query.optional(),
    path: z.string().optional(),
    glob: globArgument.optional(),
    regex: z.boolean().optional(),
    context: z.int().min(0).max(20).optional(),
    limit: z.int().min(1).max(1000).optional(),
    ignored: z.boolean().optional().describe('Include git-ignored files'),
  }),
  scope: 'mcp:read',
  effect: 'read',
  paths: ({ path = '.' }) => ({ start: { path, access: 'read' as const } }),
  async handler({ limit = DEFAULT_LIMIT, ...request }, call) {
    const { start } = call.paths;
    const { guard } = call.policy;
    const { absolute } = start;
    const stats = await statExisting(start, call);
    const isFolder = stats.isDirectory();
    if (!isFolder && !stats.isFile()) {
      throw new Failure('not_a_file', `${start.shown} is a pipe or a device. Name a plain file.`);
    }
    const matches = request.glob ? globMatcher(request.glob) : () => true;
    const findings = new Findings(guard, isFolder ? absolute : dirname(absolute), matches, limit);
    const signal = AbortSignal.timeout(call.limits.searchMs);
    const search = { ...request, absolute, isFolder, maxPerFile: limit + 1, signal };
    try {
      findings.hasUnreadable = !(await searches.runExclusive(() =>
        ripgrep(search, (hit) => findings.add(hit)),
      ));
    } catch (error) {
      if (!signal.aborted) throw error;
      findings.stop = 'time';
    }
    return findings.toReply(whenEmpty(request));
  },
});

/** Names the arguments that might have found something. */
function whenEmpty({ query = '', regex, ignored }: Partial<Search>): string {
  const hints = ['Nothing found.'];
  if (!regex && /[|\\^]|\.[*+]/.test(query))
    hints.push('The query was plain text: set regex=true for a pattern.');
  if (!ignored) hints.push('Ignored files were left out: ignored=true includes them.');
  return hints.join(' ');
}

/** The hits that may be shown, up to the limits of a reply. */
class Findings {
  stop?: Stop;
  hasUnreadable = false;
  private readonly linesByFile = new Map<string, string[]>();
  private count = 0;
  private room = PAGE_CHARACTERS;

  constructor(
    private readonly guard: PathGuard,
    private readonly folder: string,
    private readonly matches: Matcher,
    private readonly limit: number,
  ) {}

  add(hit: Hit): 'stop' | undefined {
    if (!this.matches(hit.relative)) return undefined;
    const absolute = join(this.folder, hit.relative);
    const lines = this.linesByFile.get(absolute) ?? [];
    if (lines.length === 0 && !this.guard.permits(absolute, 'read')) return undefined;

    const line = formatHit(printable(this.guard.show(absolute)), hit);
    this.room -= line.length + 1;
    if (this.room < 0) this.stop = 'size';
    if (!hit.isContext && this.count === this.limit) this.stop = 'limit';
    if (this.stop) return 'stop';

    if (!hit.isContext) this.count++;
    lines.push(line);
    this.linesByFile.set(absolute, lines);
    return undefined;
  }

  toReply(emptyText: string): Reply {
    const files = [...this.linesByFile.keys()].sort();
    const lines = files.flatMap((file) => this.linesByFile.get(file) ?? []);
    if (this.stop) lines.push(ADVICE[this.stop]);
    if (this.hasUnreadable) lines.push('[Some files could not be read, and were not searched.]');
    if (lines.length === 0) lines.push(emptyText);
    return {
      facts: { matches: this.count, files: files.length, stopped: this.stop },
      text: lines.join('\n'),
    };
  }
}

function formatHit(path: string, { line, text, isContext, byte }: Hit): string {
  if (line === undefined) return path;
  if (isContext) return `${path}-${line}-${text}`;
  const pointer = byte === undefined ? '' : ` [read_file has the match at start_byte=${byte}]`;
  return `${path}:${line}:${text}${pointer}`;
}
