/** The owner's proxy variables, for the tunnel and an update. Other children do not get them. */
export function proxyEnvironment(source: NodeJS.ProcessEnv = process.env): Record<string, string> {
  const entries = Object.entries(source).filter(([name]) => /^(https?|all|no)_proxy$/i.test(name));
  return Object.fromEntries(entries.map(([name, value]) => [name, value ?? '']));
}
