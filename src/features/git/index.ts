import type { Feature } from '../feature.js';
import { gitCheck } from './health.js';

export const gitFeature: Feature = ({ checkpoints, jobs }) => ({
  tools: [
    {
      scopes: ['mcp:read', 'mcp:git'],
      async load() {
        const { gitChangeTool } = await import('./git-change.js');
        const { gitInspect } = await import('./git-inspect.js');
        return [gitInspect, gitChangeTool(checkpoints, jobs)];
      },
    },
  ],
  checks: [gitCheck],
});
