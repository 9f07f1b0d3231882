import { syncBuiltinESMExports } from 'node:module';
import { onTestFinished } from 'vitest';

/** Replaces a function of one of Node's modules until the test ends, for named imports too. */
export function replaceBuiltIn<Module, Name extends keyof Module>(
  module: Module,
  name: Name,
  replacement: Module[Name],
) {
  const real = module[name];
  function install(value: Module[Name]) {
    module[name] = value;
    syncBuiltinESMExports();
  }
  install(replacement);
  onTestFinished(() => install(real));
}
