-- Times are milliseconds since 1970.
CREATE TABLE grants (
  id TEXT PRIMARY KEY,
  client_id TEXT NOT NULL,
  client_name TEXT NOT NULL,
  scopes TEXT NOT NULL,
  login TEXT,
  created_at INTEGER NOT NULL,
  last_used_at INTEGER NOT NULL,
  expires_at INTEGER,
  revoked_at INTEGER,
  revoked_reason TEXT,
  -- Set once the jobs, tabs and tasks of a revoked grant have been ended.
  released_at INTEGER
) STRICT;
CREATE INDEX grants_by_client ON grants (client_id);
CREATE INDEX grants_to_release ON grants (revoked_at)
  WHERE revoked_at IS NOT NULL AND released_at IS NULL;

CREATE TABLE refresh_tokens (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  hash TEXT NOT NULL UNIQUE,
  grant_id TEXT NOT NULL REFERENCES grants (id) ON DELETE CASCADE,
  parent_id INTEGER,
  -- When it, or the access token issued with it, was first presented.
  used_at INTEGER,
  spent_at INTEGER,
  retired TEXT CHECK (retired IN ('crowded_out', 'lost'))
) STRICT;
CREATE INDEX refresh_tokens_by_grant ON refresh_tokens (grant_id, spent_at);
CREATE INDEX refresh_tokens_by_parent ON refresh_tokens (parent_id);
