-- The workspaces whose files are kept saved, so that a command can be taken back.
CREATE TABLE snapshots (
  root TEXT PRIMARY KEY,
  used_at INTEGER NOT NULL
) STRICT;

-- What was last seen under each name. The columns are those of checkpoint_files.
CREATE TABLE snapshot_files (
  root TEXT NOT NULL,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  content TEXT NOT NULL,
  size INTEGER NOT NULL,
  mode INTEGER NOT NULL,
  stamp TEXT NOT NULL,
  PRIMARY KEY (root, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX snapshot_files_by_content ON snapshot_files (content);

-- A job, or one line typed into a terminal. If it changed files, `id` is that of its change.
CREATE TABLE command_runs (
  id TEXT PRIMARY KEY,
  job_id TEXT NOT NULL,
  root TEXT NOT NULL,
  -- Redacted.
  command TEXT NOT NULL,
  client TEXT,
  started_at INTEGER NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('unsaved', 'saved', 'closed')),
  -- Why the change may hold the work of others.
  caution TEXT,
  -- Why the change may lack some of the command's work.
  gap TEXT,
  -- JSON: what it touched that cannot come back.
  lost TEXT NOT NULL
) STRICT;
CREATE INDEX command_runs_by_job ON command_runs (job_id);

-- What an open run has changed so far. `before` and `after` are JSON, or NULL for nothing.
CREATE TABLE command_differences (
  run_id TEXT NOT NULL,
  name TEXT NOT NULL,
  -- Rises when someone else changed the file between two changes by this run.
  round INTEGER NOT NULL,
  before TEXT,
  after TEXT,
  before_content TEXT,
  after_content TEXT,
  PRIMARY KEY (run_id, name, round)
) STRICT, WITHOUT ROWID;
CREATE INDEX command_differences_by_before ON command_differences (before_content);
CREATE INDEX command_differences_by_after ON command_differences (after_content);
