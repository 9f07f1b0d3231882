CREATE TABLE journal (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  -- The tool's name, or the event's.
  tool TEXT NOT NULL,
  outcome TEXT NOT NULL,
  grant_id TEXT,
  client TEXT,
  conversation TEXT,
  arguments TEXT,
  detail TEXT,
  duration_ms INTEGER
) STRICT;
CREATE INDEX journal_running ON journal (id) WHERE outcome = 'running';
CREATE INDEX journal_anonymous ON journal (id) WHERE kind = 'oauth' AND grant_id IS NULL;

CREATE TABLE repeats (
  fingerprint TEXT PRIMARY KEY,
  handle TEXT NOT NULL,
  at INTEGER NOT NULL
) STRICT;
CREATE INDEX repeats_by_time ON repeats (at);
