/** Files and folders that are hidden wherever they lie, in any letter case. */
export const SECRET_PATTERNS: readonly string[] = [
  '.env',
  '.env{.*,-*,_*,~}',
  '*.env',
  '.envrc',
  '.dev.vars{,.*}',
  // Keys
  '.ssh',
  '.gnupg',
  '.password-store',
  'id_{rsa,dsa,ecdsa,ed25519}{,_*,-*,.bak,.old}',
  '*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx}',
  'Library/Keychains',
  '.local/share/keyrings',
  'AppData/{Local,Roaming}/Microsoft/{Credentials,Protect,Vault}',
  // Cloud and registry credentials
  '.aws',
  '.azure',
  '.kube',
  '.oci',
  '.cloudflared',
  '.config/{gcloud,gh,doctl,rclone,tunnel-client,git/credentials}',
  'AppData/Roaming/{gcloud,GitHub CLI,doctl,rclone}',
  '.docker/config.json',
  '.codex/auth.json',
  '.claude/.credentials.json',
  '{.cargo,.gem}/credentials{,.toml}',
  '*.tfstate{,.backup}',
  '.terraform.d/credentials.tfrc.json',
  '{.netrc,_netrc,.npmrc,.pypirc,.pgpass,.git-credentials,.vault-token,.s3cfg,.boto}',
  // Browser profiles
  '.mozilla',
  '.config/{google-chrome*,chromium,microsoft-edge*,BraveSoftware,vivaldi,opera,mozilla}',
  '.var/app/{com.google.Chrome,org.chromium.Chromium,com.microsoft.Edge,com.brave.Browser}',
  '.var/app/org.mozilla.firefox',
  'snap/{chromium,firefox}',
  'Library/{Safari,Cookies}',
  'Library/Application Support/{Google/Chrome*,Chromium,Microsoft Edge*,BraveSoftware,Firefox,Arc}',
  'Library/Application Support/{Vivaldi,com.operasoftware.*}',
  'AppData/Local/{Google/Chrome*,Chromium,Microsoft/Edge*,BraveSoftware,Vivaldi}',
  'AppData/Roaming/{Mozilla,Opera Software}',
];

/** Names that match a secret pattern but by convention hold no secret. */
export const EXAMPLE_PATTERNS: readonly string[] = [
  '{.env,.dev.vars}*{.,-,_}{example,sample,template,dist}',
  'id_*.pub',
  '{example,sample,template}.env',
];
