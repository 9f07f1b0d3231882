-- Encrypted JSON: what approving for longer would allow. Erased once it is decided.
ALTER TABLE approvals ADD COLUMN offer BLOB;

CREATE TABLE remembered_approvals (
  id TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL REFERENCES grants (id) ON DELETE CASCADE,
  workspace TEXT NOT NULL,
  -- Encrypted JSON, since a command may hold a password.
  permission BLOB NOT NULL,
  created_at INTEGER NOT NULL,
  -- NULL for always.
  expires_at INTEGER
) STRICT;
CREATE INDEX remembered_approvals_by_caller ON remembered_approvals (grant_id, workspace);

-- Secret files that a command was allowed to read. Their values are masked in replies.
CREATE TABLE masked_files (path TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
