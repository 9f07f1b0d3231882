/** Set in every job's environment, so that the owner's CLI commands can refuse to run there. */
export const JOB_MARKER = 'GATEHOUSE_JOB';

const ALLOWED_NAMES = new Set(
  [
    'PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TMPDIR TEMP TMP',
    'DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS SSH_AUTH_SOCK',
    'JAVA_HOME GOPATH GOROOT CARGO_HOME RUSTUP_HOME NVM_DIR PYENV_ROOT PNPM_HOME DOTNET_ROOT',
    'ANDROID_HOME SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS',
    'SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT PSMODULEPATH OS COMPUTERNAME USERNAME USERDOMAIN',
    'USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PUBLIC ALLUSERSPROFILE PROGRAMDATA',
    'PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 COMMONPROGRAMFILES COMMONPROGRAMFILES(X86)',
    'NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE',
  ].flatMap((names) => names.split(' ')),
);
const ALLOWED_PREFIXES = ['LC_', 'XDG_'];

/** The environment for a child process: an allow-list, so an unknown secret cannot slip in. */
export function childEnvironment(source: NodeJS.ProcessEnv = process.env): Record<string, string> {
  const environment: Record<string, string> = {};
  for (const [name, value] of Object.entries(source)) {
    const upperName = name.toUpperCase();
    const isAllowed =
      ALLOWED_NAMES.has(upperName) ||
      ALLOWED_PREFIXES.some((prefix) => upperName.startsWith(prefix));
    if (isAllowed && value !== undefined) environment[name] = value;
  }
  return environment;
}

/** The owner's proxy variables, for the tunnel and an update. Other children do not get them. */
export function proxyEnvironment(source: NodeJS.ProcessEnv = process.env): Record<string, string> {
  const entries = Object.entries(source).filter(([name]) => /^(https?|all|no)_proxy$/i.test(name));
  return Object.fromEntries(entries.map(([name, value]) => [name, value ?? '']));
}
