-- A confined command that may still have a process. A gateway that was killed picks these up.
CREATE TABLE confined_commands (
  job_id TEXT PRIMARY KEY,
  -- JSON: what the command could write, and what was there when it began.
  record TEXT NOT NULL
) STRICT;

-- Files with a secret's name that a client's own command made, and that its commands may read.
CREATE TABLE created_secrets (
  grant_id TEXT NOT NULL,
  -- The inode and its birth time, so that the row follows a rename.
  identity TEXT NOT NULL,
  -- Size and time of the last write. Once these differ, the file is the owner's.
  version TEXT NOT NULL,
  used_at INTEGER NOT NULL,
  PRIMARY KEY (grant_id, identity)
) STRICT;
