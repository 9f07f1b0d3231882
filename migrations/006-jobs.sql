-- A job's output lies in files, which its host writes.
CREATE TABLE jobs (
  id TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL,
  host_id TEXT NOT NULL,
  -- For display only, and redacted: a job is never run again from this row.
  command TEXT NOT NULL,
  workdir TEXT NOT NULL,
  input TEXT NOT NULL CHECK (input IN ('none', 'pipe', 'terminal')),
  confined INTEGER NOT NULL,
  status TEXT NOT NULL DEFAULT 'running',
  exit_code INTEGER,
  signal TEXT,
  lost_bytes INTEGER,
  -- Where read_job goes on from.
  read_offset INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX jobs_running ON jobs (status) WHERE status = 'running';
