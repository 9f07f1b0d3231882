import xa11y from '@crowecawcaw/xa11y';
import type { InputRequest } from '../driver.js';

export function sendInput(request: InputRequest): Promise<void> {
  if (request.do === 'key') return pressKey(request.key, request.held);
  const input = xa11y.inputSim();
  const at = [request.at.x, request.at.y];
  switch (request.do) {
    case 'move':
      return input.moveTo(at);
    case 'click':
      return input.click(at, { button: request.button, count: request.count });
    case 'drag':
      return input.drag(at, [request.to.x, request.to.y]);
    case 'scroll':
      return input.scroll(at, request.by.x, request.by.y);
  }
}

async function pressKey(key: string, held: string[]): Promise<void> {
  // A new simulator each time, because it reads the keyboard layout only once.
  const input = xa11y.inputSim();
  // A chord presses a key's position: "/" on a German keyboard would give "7".
  const dependsOnLayout = /^[^a-z]$/u.test(key) && (process.platform === 'linux' || !held.length);
  if (!dependsOnLayout) return input.chord(key, held);
  try {
    for (const modifier of held) await input.keyDown(modifier);
    await input.typeText(key);
  } finally {
    for (const modifier of held.toReversed()) await input.keyUp(modifier);
  }
}
