import { type Command, Option } from 'commander';
import { loadSettings, secretSettingValues } from '../config/settings.js';
import { askInstance } from '../health/instance.js';
import { openLog } from '../journal/log.js';
import { Redactor } from '../journal/redactor.js';
import { version } from '../lib/install.js';
import { applyUpdate } from '../supervisor/update/apply.js';
import { fetchPending, isCheckout, type Pending } from '../supervisor/update/checkout.js';
import { print, printJson } from '../lib/terminal.js';

const PACKAGE_COMMAND = 'npm install --global gatehouse-mcp@latest';
const COMMITS_SHOWN = 20;

interface UpdateOptions {
  check?: boolean;
  now?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Update Gatehouse, and roll back if the new version is not healthy')
    .option('--check', 'only report what is new')
    .option('--now', 'do not wait for calls in progress')
    .addOption(new Option('--json', 'as --check, in one JSON object').implies({ check: true }))
    .action(update);
}

async function update(options: UpdateOptions): Promise<void> {
  if (!isCheckout()) return explainPackage(options);
  const pending = await fetchPending();
  const { from, to, commits } = pending;
  if (options.json) return printJson({ install: 'checkout', version, from, to, commits });
  if (commits.length === 0) return print('Gatehouse is up to date.');
  print(
    `New commits: ${commits.length}`,
    ...commits.slice(0, COMMITS_SHOWN).map((it) => `  ${it}`),
  );
  if (options.check) print('Run "gatehouse update" to install them.');
  else await install(pending, options.now === true);
}

function explainPackage({ json }: UpdateOptions): void {
  if (json) return printJson({ install: 'package', version, command: PACKAGE_COMMAND });
  print(
    `Gatehouse ${version} is installed as a package, so npm updates it:`,
    `  ${PACKAGE_COMMAND}`,
    '  gatehouse restart',
  );
}

async function install(pending: Pending, now: boolean): Promise<void> {
  const settings = loadSettings();
  const redactor = new Redactor();
  redactor.protect(...secretSettingValues(settings));
  const logFile = openLog('update', settings, redactor);
  const { log } = logFile;
  const say = (message: string): void => {
    log.info(message);
    print(...message.split('\n'));
  };
  try {
    await applyUpdate({ settings, pending, now, log, say });
    say(`Updated to ${pending.to.slice(0, 7)}.`);
  } finally {
    await logFile.close();
  }
  if (await askInstance(settings.home, 'status')) {
    print('The gateway runs the new version. The supervisor follows at its next start.');
  }
}
