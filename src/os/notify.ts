import { printable, shorten } from '../lib/text.js';
import { run } from './run.js';

export interface NotificationCommand {
  program: string;
  args: string[];
  env?: Record<string, string>;
}

const APPLESCRIPT = [
  'on run words_',
  'display notification (item 2 of words_) with title (item 1 of words_)',
  'end run',
];

// Windows shows a toast only for a registered app, so this borrows PowerShell's own id.
const TOAST_SCRIPT = String.raw`
$ErrorActionPreference = 'Stop'
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$xml = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)
$lines = $xml.GetElementsByTagName('text')
[void] $lines.Item(0).AppendChild($xml.CreateTextNode($env:TOAST_TITLE))
[void] $lines.Item(1).AppendChild($xml.CreateTextNode($env:TOAST_BODY))
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))
`;

let isEnabled = false;

/** Notifications are off until a process passes its `NOTIFICATIONS` setting here. */
export function enableNotifications(enabled: boolean): void {
  isEnabled = enabled;
}

/**
 * Shows a desktop notification, and says whether it did. It never rejects.
 * The text is visible in the process list, so it must hold no secret.
 */
export async function notify(title: string, body: string): Promise<boolean> {
  if (!isEnabled) return false;
  const { program, args, env } = notificationCommand(process.platform, title, body);
  return (await run(program, args, { env, timeoutMs: 10_000 })).status === 'ok';
}

/** The text travels as arguments or variables, never as part of a script. */
export function notificationCommand(
  platform: NodeJS.Platform,
  rawTitle: string,
  rawBody: string,
): NotificationCommand {
  const title = oneLine(rawTitle, 100);
  const body = oneLine(rawBody, 500);
  if (platform === 'win32') {
    const script = Buffer.from(TOAST_SCRIPT, 'utf16le').toString('base64');
    return {
      program: 'powershell.exe',
      args: ['-NoProfile', '-NonInteractive', '-EncodedCommand', script],
      env: { TOAST_TITLE: title, TOAST_BODY: body },
    };
  }
  if (platform === 'darwin') {
    const script = APPLESCRIPT.flatMap((line) => ['-e', line]);
    return { program: 'osascript', args: [...script, '--', title, body] };
  }
  return { program: 'notify-send', args: ['--app-name=Gatehouse', '--', title, plainBody(body)] };
}

function oneLine(text: string, maxLength: number): string {
  return printable(shorten(text, maxLength).replace(/\s+/g, ' '));
}

/** notify-send reads backslash escapes in the body, and the desktop reads markup there. */
function plainBody(body: string): string {
  return body
    .replaceAll('\\', '\\\\')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
