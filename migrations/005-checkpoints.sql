CREATE TABLE checkpoints (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  root TEXT NOT NULL,
  tool TEXT NOT NULL,
  client TEXT,
  files INTEGER NOT NULL,
  bytes INTEGER NOT NULL
) STRICT;
CREATE INDEX checkpoints_by_root ON checkpoints (root, number);

-- One row serves every checkpoint of its project from number `since` until before `until`,
-- so a checkpoint writes only what has changed.
CREATE TABLE checkpoint_files (
  root TEXT NOT NULL,
  name TEXT NOT NULL,
  since INTEGER NOT NULL,
  until INTEGER,
  kind TEXT NOT NULL,
  -- A file's SHA-256, or a link's target.
  content TEXT NOT NULL,
  size INTEGER NOT NULL,
  mode INTEGER NOT NULL,
  stamp TEXT NOT NULL,
  PRIMARY KEY (root, name, since)
) STRICT, WITHOUT ROWID;
CREATE INDEX checkpoint_files_by_content ON checkpoint_files (content);
