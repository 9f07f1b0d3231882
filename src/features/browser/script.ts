import { Failure, asUnknownOutcome, errorCode } from '../../lib/failure.js';
import { explainPageError } from './page-errors.js';
import type { Tab } from './tab.js';
import { withTimeout, PageTimeout } from './timeouts.js';

const MAX_RESULT_CHARACTERS = 200_000;

/** Runs in the page, on the script's value. A function is called, and a promise awaited. */
const SERIALIZE = `async function (limit) {
  const value = await (typeof this === 'function' ? this() : this);
  const plain = (_key, item) => {
    if (item instanceof Node) return item.outerHTML ?? item.textContent;
    if (item instanceof Map || item instanceof Set || item instanceof NodeList) return [...item];
    return typeof item === 'bigint' || item instanceof Error ? String(item) : item;
  };
  return (JSON.stringify(value, plain) ?? 'undefined').slice(0, limit);
}`;

interface RemoteValue {
  objectId?: string;
  value?: unknown;
  unserializableValue?: string;
  description?: string;
}

interface Evaluation {
  result: RemoteValue;
  exceptionDetails?: { text: string; exception?: RemoteValue };
}

/** The script's value as JSON, or undefined if it raised a dialog. */
export async function runScript(
  tab: Tab,
  script: string,
  limitMs: number,
): Promise<string | undefined> {
  const advice = `The script did not finish in ${limitMs} ms. Running code was stopped, but its timers and requests may go on.`;
  try {
    return await withTimeout(limitMs, tab.untilDialog(evaluate(tab, script)), advice);
  } catch (error) {
    if (error instanceof PageTimeout) {
      await withTimeout(limitMs + 2000, tab.handle.send('Runtime.terminateExecution')).catch(
        () => undefined,
      );
    }
    if (errorCode(error) === 'script_error') throw error;
    throw asUnknownOutcome(explainPageError(error, tab));
  }
}

/** As in the DevTools console: the last expression is the value, and `await` works anywhere. */
async function evaluate(tab: Tab, script: string): Promise<string> {
  const objectGroup = 'gatehouse';
  const send = (method: string, params: object): Promise<Evaluation> =>
    tab.handle.send(method, { ...params, objectGroup }) as Promise<Evaluation>;
  const run = (expression: string): Promise<Evaluation> =>
    send('Runtime.evaluate', { expression, replMode: true, awaitPromise: true });

  const isObjectLiteral = /^\s*\{\s*["'\w]+\s*:[^]*\}\s*$/.test(script);
  let evaluation = await run(isObjectLiteral ? `(${script})` : script);
  if (
    evaluation.exceptionDetails?.exception?.description === 'SyntaxError: Illegal return statement'
  ) {
    evaluation = await run(`async () => {${script}\n}`);
  }
  const { objectId, value, unserializableValue } = valueOf(tab, evaluation);
  if (!objectId) {
    return (unserializableValue ?? JSON.stringify(value) ?? 'undefined').slice(
      0,
      MAX_RESULT_CHARACTERS,
    );
  }
  const serialized = await send('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration: SERIALIZE,
    arguments: [{ value: MAX_RESULT_CHARACTERS }],
    awaitPromise: true,
  });
  send('Runtime.releaseObjectGroup', {}).catch(() => undefined);
  return String(valueOf(tab, serialized).value);
}

function valueOf(tab: Tab, { result, exceptionDetails }: Evaluation): RemoteValue {
  if (!exceptionDetails) return result;
  const { exception, text } = exceptionDetails;
  const thrown = exception?.description ?? JSON.stringify(exception?.value) ?? text;
  throw new Failure('script_error', `The script threw an error.\n${tab.show(thrown, 2000)}`);
}
