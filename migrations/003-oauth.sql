CREATE TABLE clients (
  id TEXT PRIMARY KEY,
  -- The client as JSON. A secret appears only as its hash.
  record TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- Set once the owner has consented; such a client is never evicted.
  consented_at INTEGER
) STRICT;
CREATE INDEX clients_without_consent ON clients (created_at) WHERE consented_at IS NULL;

CREATE TABLE authorization_codes (
  hash TEXT PRIMARY KEY,
  client_id TEXT NOT NULL,
  -- What the owner approved, as JSON.
  approval TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  -- Set when the code is redeemed.
  grant_id TEXT
) STRICT;

CREATE TABLE wrong_pins (at INTEGER NOT NULL) STRICT;
CREATE TABLE consent_lock (locked_at INTEGER NOT NULL) STRICT;

CREATE TABLE github_identities (
  site TEXT NOT NULL,
  login TEXT NOT NULL,
  user_id INTEGER NOT NULL,
  PRIMARY KEY (site, login)
) STRICT;
