CREATE TABLE changes (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  tool TEXT NOT NULL,
  client TEXT,
  -- The change or checkpoint that this one took back.
  undoes TEXT,
  -- How many steps have begun. NULL once the change is complete.
  begun INTEGER
) STRICT;
CREATE INDEX changes_by_undone ON changes (undoes) WHERE undoes IS NOT NULL;

-- The files and folders that a change was asked to work on.
CREATE TABLE change_paths (
  change_id TEXT NOT NULL REFERENCES changes (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  UNIQUE (change_id, path)
) STRICT;

CREATE TABLE change_steps (
  change_id TEXT NOT NULL REFERENCES changes (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  -- JSON.
  step TEXT NOT NULL,
  PRIMARY KEY (change_id, position)
) STRICT, WITHOUT ROWID;

-- The saved versions that a change needs.
CREATE TABLE change_contents (
  change_id TEXT NOT NULL REFERENCES changes (id) ON DELETE CASCADE,
  hash TEXT NOT NULL,
  size INTEGER NOT NULL,
  PRIMARY KEY (change_id, hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX change_contents_by_hash ON change_contents (hash, size);

-- The version of each file that each grant last saw.
CREATE TABLE seen_versions (
  grant_id TEXT NOT NULL,
  path TEXT NOT NULL,
  version TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (grant_id, path)
) STRICT, WITHOUT ROWID;
