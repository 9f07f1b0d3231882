import { installService, isServiceInstalled } from '../../supervisor/service/service.js';
import { applySettings } from './running.js';
import type { Step } from './wizard.js';

export const autostartStep: Step = {
  title: 'Start at sign-in',
  options: ['service'],
  async inspect({ settings }) {
    return (await isServiceInstalled(settings))
      ? { status: 'done', summary: 'On.' }
      : { status: 'optional', summary: 'Off.' };
  },
  async run(wizard) {
    const { ask, options } = wizard;
    if (await isServiceInstalled(wizard.settings))
      return ask.tell('"gatehouse service uninstall" turns it off.');
    // Enter keeps things as they are on a second run, and a quick tunnel is only a trial.
    const isAdvised = wizard.hasChanged && wizard.settings.TUNNEL !== 'quick';
    const isWanted =
      options.service ??
      (options.start &&
        (await ask.confirm(
          'Turn on autostart, so that Gatehouse runs whenever you log in?',
          isAdvised,
        )));
    if (!isWanted) return;
    wizard.saveEnvironment();
    await applySettings(wizard);
    const { title } = await installService(wizard.settings);
    wizard.changed(`Installed the ${title}.`);
  },
};
