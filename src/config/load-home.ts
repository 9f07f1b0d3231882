import { readEnvFile } from './env-file.js';
import { type Home, locateEnvFile, locateHome } from './home.js';

/** The home alone, so that a mistake in another setting cannot keep the owner from stopping things. */
export function loadHome(): Home {
  const configured =
    process.env.GATEHOUSE_HOME ??
    readEnvFile(locateEnvFile(process.env), 'GATEHOUSE_HOME').GATEHOUSE_HOME;
  return locateHome(configured?.trim());
}
