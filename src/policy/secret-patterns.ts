/** Files and folders that are hidden wherever they lie, in any letter case. */
export const SECRET_PATTERNS: readonly string[] = [
  '.env',
  '.env.*',
  '*.env',
  '.envrc',
  // Keys
  '.ssh',
  '.gnupg',
  '.password-store',
  'id_{rsa,dsa,ecdsa,ed25519}{,_sk}',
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
  '.config/{gcloud,gh,tunnel-client}',
  'AppData/Roaming/{gcloud,GitHub CLI}',
  '.docker/config.json',
  '.codex/auth.json',
  '.claude/.credentials.json',
  '.cargo/credentials{,.toml}',
  '.terraform.d/credentials.tfrc.json',
  '{.netrc,_netrc,.npmrc,.pypirc,.pgpass,.git-credentials,.vault-token}',
  // Browser profiles
  '.mozilla',
  '.config/{google-chrome*,chromium,microsoft-edge*,BraveSoftware,vivaldi,opera}',
  'snap/{chromium,firefox}',
  'Library/{Safari,Cookies}',
  'Library/Application Support/{Google/Chrome*,Chromium,Microsoft Edge*,BraveSoftware,Firefox,Arc}',
  'AppData/Local/{Google/Chrome*,Chromium,Microsoft/Edge*,BraveSoftware}',
  'AppData/Roaming/{Mozilla,Opera Software}',
];

/** Names that match a secret pattern but by convention hold no secret. */
export const EXAMPLE_PATTERNS: readonly string[] = [
  '.env{,.*}.{example,sample,template,dist}',
  '{example,sample,template}.env',
];
