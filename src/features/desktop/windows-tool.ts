import { z } from 'zod';
import { formatFacts } from '../../lib/reply.js';
import { defineTool, type Tool } from '../../calls/tool.js';
import type { Desktop } from '../../desktop/desktop.js';
import type { AppWindow } from '../../desktop/driver.js';
import { formatRect } from '../../desktop/geometry.js';
import { describeWindow, type Scene } from '../../desktop/scene.js';

export function desktopWindows(desktop: Desktop): Tool {
  return defineTool({
    name: 'desktop_windows',
    description: 'Lists open apps and their windows, the displays and the system permissions.',
    input: z.strictObject({}),
    scope: 'mcp:screen',
    effect: 'read',
    async handler(_input, call) {
      const scene = await desktop.scene(call);
      const { windows, displays, permissions } = scene.survey;
      const lines = [
        ...windows.map((window) => windowLine(scene, window)),
        ...displays.map((display, index) =>
          formatFacts({ display: index + 1, bounds: formatRect(display), scale: display.scale }),
        ),
        ...permissions.map(({ name, problem }) =>
          formatFacts({ permission: name, state: problem ? 'missing' : 'granted', fix: problem }),
        ),
      ];
      const apps = new Set(windows.map(({ names }) => names[0]));
      return {
        facts: { apps: apps.size, windows: windows.length, displays: displays.length },
        text: lines.join('\n'),
      };
    },
  });
}

/** A denied window's title stays out, since a title tells what is open. */
function windowLine(scene: Scene, window: AppWindow): string {
  const denied = scene.rules.denialReason(window, 'see');
  if (denied) return formatFacts({ window_id: window.id, app: window.names[0], denied });
  const isUnresponsive = !window.hasTree && scene.survey.unresponsivePids.includes(window.pid);
  return describeWindow(window) + (isUnresponsive ? ' responding=no' : '');
}
