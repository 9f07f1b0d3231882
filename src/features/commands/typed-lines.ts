const ENTER = new Set(['\r', '\n']);
const BACKSPACE = new Set(['\b', '\x7f']);
const CTRL_C = '\x03';
const CTRL_U = '\x15';

export interface Typing {
  /** The lines that Enter has submitted. */
  entered: string;
  /** What stays on the command line. */
  unfinished: string;
}

/** Applies keys as a shell's line editor would, without history, completion or cursor moves. */
export function typeKeys(earlier: string | undefined, keys: string): Typing {
  let entered = '';
  let line = Array.from(earlier ?? '');
  for (const key of keys.replaceAll('\r\n', '\n')) {
    if (ENTER.has(key) && line.at(-1) === '\\') line.push('\n');
    else if (ENTER.has(key)) {
      entered += `${line.join('')}\n`;
      line = [];
    } else if (key === CTRL_C || key === CTRL_U) line = [];
    else if (BACKSPACE.has(key)) line.pop();
    else line.push(key);
  }
  const unfinished = line.join('');
  // Only the shell knows whether a backslash continues the line: in PowerShell it ends a path.
  const continued = unfinished.slice(0, unfinished.lastIndexOf('\n') + 1);
  return { entered: entered + (/[\r\n]/.test(keys) ? continued : ''), unfinished };
}
