import { installService, isServiceInstalled } from '../../supervisor/service/service.js';
import { applySettings } from './running.js';
import type { Step } from './walk.js';

export const serviceStep: Step = {
  title: 'Start at sign-in',
  options: ['service'],
  async inspect({ settings }) {
    return (await isServiceInstalled(settings))
      ? { status: 'done', summary: 'On.' }
      : { status: 'optional', summary: 'Off.' };
  },
  async run(walk) {
    const { ask, options } = walk;
    if (await isServiceInstalled(walk.settings))
      return ask.tell('"gatehouse service uninstall" turns it off.');
    // Enter keeps things as they are on a second run, and a quick tunnel is only a trial.
    const isAdvised = walk.hasChanged && walk.settings.TUNNEL !== 'quick';
    const isWanted =
      options.service ??
      (options.start &&
        (await ask.confirm('Start Gatehouse whenever you sign in to this computer?', isAdvised)));
    if (!isWanted) return;
    walk.saveEnvironment();
    await applySettings(walk);
    const { title } = await installService(walk.settings);
    walk.changed(`Installed the ${title}.`);
  },
};
