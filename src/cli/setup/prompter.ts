import * as prompts from '@clack/prompts';
import { Failure } from '../../lib/failure.js';
import { printable } from '../../lib/text.js';

interface Question {
  message: string;
  /** The option or variable that answers it in an unattended run. */
  source: string;
  /** The answer from there, if there was one. */
  given?: string;
  /** What Enter, or an unattended run, takes. */
  fallback?: string;
  isSecret?: boolean;
  /** Gives what is wrong with an answer. */
  validate?: (answer: string) => string | undefined;
}

interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

/** Asks the owner in a terminal. Unattended, it takes the defaults or names the missing option. */
export class Prompter {
  constructor(readonly isInteractive: boolean) {}

  async text(question: Question): Promise<string> {
    const { message, source, given, fallback, isSecret } = question;
    const normalize = (typed: string | undefined): string => typed?.trim() || fallback || '';
    function validate(typed: string | undefined): string | undefined {
      const answer = normalize(typed);
      if (!answer && fallback === undefined) return 'This is needed.';
      return question.validate?.(answer);
    }
    if (given !== undefined || !this.isInteractive) {
      const problem = validate(given);
      if (problem) throw new Failure('invalid_answer', `${source}: ${problem}`);
      return normalize(given);
    }
    const typed = isSecret
      ? prompts.password({
          message: message + (fallback ? ' (Enter keeps it)' : ''),
          validate,
          clearOnError: true,
        })
      : prompts.text({ message, validate, placeholder: fallback, defaultValue: fallback });
    return normalize(answered(await typed));
  }

  async choose<Value extends string>(
    message: string,
    choices: Choice<Value>[],
    initialValue: Value,
  ): Promise<Value> {
    if (!this.isInteractive) return initialValue;
    return answered(
      await prompts.select<string>({ message, options: choices, initialValue }),
    ) as Value;
  }

  async chooseMany(
    message: string,
    options: Choice<string>[],
    initialValues: string[],
  ): Promise<string[]> {
    if (!this.isInteractive) return initialValues;
    return answered(await prompts.multiselect({ message, options, initialValues }));
  }

  /** Unattended, the answer is no. */
  async confirm(message: string, initialValue: boolean): Promise<boolean> {
    return this.isInteractive && answered(await prompts.confirm({ message, initialValue }));
  }

  tell(...lines: string[]): void {
    prompts.log.message(lines.map(printable).join('\n'));
  }
}

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (!prompts.isCancel(answer)) return answer as Exclude<Answer, symbol>;
  throw new Failure(
    'cancelled',
    'Setup was cancelled. The finished steps are kept; "gatehouse setup" goes on from here.',
  );
}
