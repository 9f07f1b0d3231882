/** A bare or quoted word that sh and PowerShell both take as it is written. */
const WORD = String.raw`(?:[\w@%+=:,./~-]+|'[^'\n]*'|"[^"$${'`'}\\!\n]*")`;
const PLAIN_COMMAND = new RegExp(String.raw`^[\w./-]+(?: +${WORD})*$`);

/**
 * The words of each command in a line, if it is nothing but such commands joined by `&&`. A line
 * with a variable, redirection, pipe or substitution can do more than its words say.
 */
export function plainCommands(given: string | string[]): string[][] | undefined {
  if (Array.isArray(given)) return [given];
  const commands = given.split('&&').map((command) => command.trim().replace(/ 2>&1$/, ''));
  if (!commands.every((command) => PLAIN_COMMAND.test(command))) return undefined;
  return commands.map((command) =>
    [...command.matchAll(new RegExp(WORD, 'g'))].map(([word]) =>
      word.replace(/^(['"])(.*)\1$/, '$2'),
    ),
  );
}
