import { SECRET_SETTINGS, type SettingName, settingsSchema } from '../../config/schema.js';
import type { Walk } from './walk.js';

interface SettingQuestion {
  message: string;
  /** A secret has no option, which would show in the list of processes. */
  option?: [flag: string, value: string | undefined];
  /** Turns what was typed into the setting. */
  tidy?: (typed: string) => string;
  validate?: (value: string) => string | undefined;
}

/** Asks for one setting, offering its present value, and checks it as the settings will. */
export async function askSetting(
  walk: Walk,
  name: SettingName,
  question: SettingQuestion,
): Promise<string> {
  const { message, option, tidy = (typed: string) => typed } = question;
  const variable = `GATEHOUSE_${name}`;
  const answer = await walk.ask.text({
    message,
    source: option?.[0] ?? `The environment variable ${variable}`,
    given: option?.[1] ?? (process.env[variable] || undefined),
    fallback: walk.given(name),
    isSecret: SECRET_SETTINGS.includes(name),
    validate(typed) {
      const issue = settingsSchema.shape[name].safeParse(tidy(typed)).error?.issues[0];
      return issue ? `It ${issue.message}.` : question.validate?.(tidy(typed));
    },
  });
  return process.env[variable]?.trim() === answer ? answer : tidy(answer);
}

export function askPublicUrl(walk: Walk): Promise<string> {
  return askSetting(walk, 'PUBLIC_URL', {
    message: 'The public address, such as gate.example.com',
    option: ['--url', walk.options.url],
    tidy: (typed) => (typed.includes('://') ? typed : `https://${typed}`),
  });
}
