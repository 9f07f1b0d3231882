import { z } from 'zod';
import { printable, shorten } from '../../lib/text.js';

const MAX_SCRIPTS = 20;

/** The files that mark a project, each with the command that usually tests it. */
const USUAL_TESTS: [manifest: RegExp, command: string][] = [
  [/^Cargo\.toml$/, 'cargo test'],
  [/^go\.mod$/, 'go test ./...'],
  [/^(pyproject\.toml|setup\.py|pytest\.ini|requirements\.txt)$/, 'python -m pytest'],
  [/^pom\.xml$/, 'mvn test'],
  [/^build\.gradle(\.kts)?$/, 'gradle test'],
  [/\.(slnx?|csproj|fsproj)$/, 'dotnet test'],
  [/^Gemfile$/, 'bundle exec rake test'],
  [/^composer\.json$/, 'composer test'],
  [/^mix\.exs$/, 'mix test'],
  [/^Package\.swift$/, 'swift test'],
  [/^CMakeLists\.txt$/, 'ctest'],
  [/^deno\.jsonc?$/, 'deno test'],
];

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun' };

const packageSchema = z.object({ scripts: z.record(z.string(), z.string()).default({}) });

/** The manifests among a folder's names, and the commands that they offer. */
export function describeManifests(names: string[], read: (name: string) => string): string[] {
  return names.flatMap((name) => {
    if (name === 'package.json') return [name, ...packageScripts(read(name), names)];
    if (/^makefile$/i.test(name)) return [name, ...makeTargets(read(name))];
    const command = USUAL_TESTS.find(([manifest]) => manifest.test(name))?.[1];
    return command ? [`${printable(name)} (usually tested with: ${command})`] : [];
  });
}

function packageScripts(text: string, names: string[]): string[] {
  const runner = Object.entries(LOCK_FILES).find(([file]) => names.includes(file))?.[1] ?? 'npm';
  try {
    return Object.entries(packageSchema.parse(JSON.parse(text)).scripts)
      .sort(([left], [right]) => Number(right.startsWith('test')) - Number(left.startsWith('test')))
      .slice(0, MAX_SCRIPTS)
      .map(([name, script]) => shorten(printable(`  ${runner} run ${name}: ${script}`), 160));
  } catch {
    return ['  Its scripts could not be read: it is not valid JSON, or too long.'];
  }
}

function makeTargets(text: string): string[] {
  const targets = [...text.matchAll(/^(test|check|lint|build)\s*:(?!=)/gm)];
  return targets.map(([, target]) => `  make ${target}`);
}
