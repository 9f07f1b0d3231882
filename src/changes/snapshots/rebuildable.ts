import { relative } from 'node:path';
import { enclosingRepository } from '../../git/folders.js';
import type { Uncovered } from './state.js';

const FOLDERS = [
  'node_modules bower_components vendor Pods .venv venv .tox .nox .pnpm-store .yarn .gradle',
  'dist build out target bin obj _build .build _site DerivedData storybook-static coverage htmlcov',
  '.next .nuxt .output .svelte-kit .astro .angular .expo .docusaurus .dart_tool .nyc_output',
  '.cache .turbo .vite .parcel-cache __pycache__ .pytest_cache .mypy_cache .ruff_cache',
  '.eslintcache .coverage .DS_Store test-results playwright-report',
].flatMap((names) => names.split(' '));
const ENDINGS = /\.(py[co]|o|obj|class|tsbuildinfo|egg-info)$|^cmake-build-/;

/** Whether it is build output or an installed package, which a build or an install makes again. */
export function isRebuildable({ path, reason }: Uncovered, workspace: string): boolean {
  if (['secret', 'git history', 'outside the workspace'].includes(reason)) return false;
  const names = relative(enclosingRepository(path, workspace) ?? workspace, path).split(/[\\/]/);
  return names.some((name) => FOLDERS.includes(name) || ENDINGS.test(name));
}
