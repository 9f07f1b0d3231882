import { SECRET_SETTINGS, type SettingName, settingsSchema } from '../../config/schema.js';
import type { Wizard } from './wizard.js';

interface SettingQuestion {
  message: string;
  /** A secret has no option, which would show in the list of processes. */
  option?: [flag: string, value: string | undefined];
  /** Turns what was typed into the setting. */
  normalize?: (typed: string) => string;
  validate?: (value: string) => string | undefined;
}

/** Asks for one setting, offering its present value, and checks it as the settings will. */
export async function askSetting(
  wizard: Wizard,
  name: SettingName,
  question: SettingQuestion,
): Promise<string> {
  const { message, option, normalize = (typed: string) => typed } = question;
  const variable = `GATEHOUSE_${name}`;
  const answer = await wizard.ask.text({
    message,
    source: option?.[0] ?? `The environment variable ${variable}`,
    given: option?.[1] ?? (process.env[variable] || undefined),
    fallback: wizard.given(name),
    isSecret: SECRET_SETTINGS.includes(name),
    validate(typed) {
      const issue = settingsSchema.shape[name].safeParse(normalize(typed)).error?.issues[0];
      return issue ? `It ${issue.message}.` : question.validate?.(normalize(typed));
    },
  });
  return process.env[variable]?.trim() === answer ? answer : normalize(answer);
}

export function askPublicUrl(wizard: Wizard): Promise<string> {
  return askSetting(wizard, 'PUBLIC_URL', {
    message: 'The public address, such as gate.example.com',
    option: ['--url', wizard.options.url],
    normalize: (typed) => (typed.includes('://') ? typed : `https://${typed}`),
  });
}
