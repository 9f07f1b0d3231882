import { z } from 'zod';
import { section, texts } from '../fields.js';

const PACKAGE_HOSTS = [
  'registry.npmjs.org',
  'registry.yarnpkg.com',
  'pypi.org',
  'files.pythonhosted.org',
  'index.crates.io',
  'static.crates.io',
  'proxy.golang.org',
  'sum.golang.org',
  'rubygems.org',
  'index.rubygems.org',
  'repo.maven.apache.org',
  'api.nuget.org',
];

export const hostSchema = z.string().regex(/^(\*\.[\w-]+\.)?[\w-]+(\.[\w-]+)*(:[1-9]\d{0,4})?$/, {
  error: 'must be a host such as example.com, *.example.com or example.com:443',
});
const fullPath = z.string().regex(/^(\/|~\/)./, { error: 'must start with / or ~/' });

export const confinementSchema = section({
  hosts: texts
    .pipe(z.array(hostSchema))
    .default(PACKAGE_HOSTS)
    .describe(
      'The only hosts that confined commands reach. By default, public package registries.',
    ),
  read: texts
    .pipe(z.array(fullPath))
    .default([])
    .describe('Further folders that confined commands may read, such as a toolchain.'),
}).prefault({});
