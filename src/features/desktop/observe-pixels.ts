import type { Reply } from '../../lib/reply.js';
import type { Call } from '../../calls/tool.js';
import { type Facts, Failure } from '../../lib/failure.js';
import { type Desktop, viewerOf } from '../../desktop/desktop.js';
import type { AppWindow } from '../../desktop/driver.js';
import { formatRect, intersection, type Rect } from '../../desktop/geometry.js';
import type { ObserveInput } from './observe-input.js';
import { describeItem, has, includesText, type Item } from '../../desktop/outline.js';
import type { Scene } from '../../desktop/scene.js';
import { capture, renderCapture, recogniseText } from './screenshot.js';

const MAX_LABELS = 100;

/** The screenshot and ocr views. */
export async function observePixels(
  desktop: Desktop,
  input: ObserveInput,
  call: Call,
): Promise<Reply> {
  const scene = await desktop.scene(call);
  const window = input.window_id === undefined ? undefined : scene.window(input.window_id, 'see');
  scene.requirePermission('screen');
  const wanted = chooseArea(scene, input, window);
  const controls = window && input.labels ? await controlsIn(desktop, scene, window, wanted) : [];

  const takenAt = Date.now();
  const captured = await capture(desktop, call, scene, wanted);
  const { region } = captured;
  const isCovered =
    window && scene.layersOver(window).some(({ bounds }) => intersection(bounds, region));
  const facts: Facts = {
    window_id: window?.id,
    region: formatRect(region),
    covered: isCovered ? 'yes' : undefined,
    denied_apps: captured.masked ? 'blacked_out' : undefined,
  };
  if (input.view === 'ocr') {
    const lines = (await recogniseText(captured)).filter((line) =>
      includesText(line, input.find ?? ''),
    );
    return { facts: { ...facts, lines: lines.length }, text: lines.join('\n') };
  }

  const labelled = controls.slice(0, MAX_LABELS);
  const image = await renderCapture(captured, labelled);
  const { width, height } = image;
  desktop.screenshots.set(viewerOf(call.caller), {
    frame: { region, width, height },
    scene,
    takenAt,
  });
  return {
    facts: { ...facts, width, height, unlabelled: controls.length - labelled.length || undefined },
    text: labelled.map((item, index) => `${index + 1} ${describeItem(item)}`).join('\n'),
    images: [image],
  };
}

function chooseArea(scene: Scene, input: ObserveInput, window?: AppWindow): Rect {
  const { region, display, labels } = input;
  if (display !== undefined && (window ?? region))
    throw new Failure('invalid_arguments', 'Give display alone, or else window_id or region.');
  if (labels && !window) throw new Failure('invalid_arguments', 'labels needs a window_id.');
  if (window) return windowArea(scene, window, region);
  const area = region ?? scene.survey.displays[(display ?? 1) - 1];
  if (area) return area;
  throw new Failure('off_screen', `There is no display ${display ?? 1}. See desktop_windows.`);
}

function windowArea(scene: Scene, window: AppWindow, region?: Rect): Rect {
  const layer = scene.survey.layers.find(({ id }) => id === window.layerId);
  if (!window.bounds || window.minimized || (layer && layer.state !== 'shown')) {
    throw new Failure(
      'not_shown',
      'The window is minimised or on another desktop. Read its tree, or focus it with desktop_control.',
    );
  }
  const area = intersection(window.bounds, region ?? window.bounds);
  if (area) return area;
  throw new Failure(
    'off_screen',
    `The region is outside the window, which is at ${formatRect(window.bounds)}.`,
  );
}

async function controlsIn(
  desktop: Desktop,
  scene: Scene,
  window: AppWindow,
  area: Rect,
): Promise<Item[]> {
  const { items } = await desktop.read(scene, window);
  const isControl = (item: Item): boolean =>
    item.role !== 'static_text' && (item.actions.length > 0 || has(item, 'editable'));
  return items.filter((item) => isControl(item) && item.bounds && intersection(item.bounds, area));
}
