CREATE TABLE approvals (
  id TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL REFERENCES grants (id) ON DELETE CASCADE,
  tool TEXT NOT NULL,
  origin TEXT NOT NULL CHECK (origin IN ('call', 'step', 'agent')),
  -- A keyed hash of all that must be equal for the approval to cover a call.
  binding TEXT NOT NULL,
  -- JSON: the real paths that the arguments led to.
  paths TEXT NOT NULL,
  reason TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('waiting', 'approved', 'denied', 'used', 'expired')),
  created_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  -- Encrypted JSON, unredacted so that the owner sees what would run. Erased once it is decided.
  arguments BLOB
) STRICT;
CREATE INDEX approvals_by_caller ON approvals (grant_id, tool, expires_at);
CREATE INDEX approvals_waiting ON approvals (expires_at) WHERE state = 'waiting';

-- One row while Gatehouse is paused.
CREATE TABLE pause (since INTEGER NOT NULL) STRICT;

CREATE TABLE dashboard_credentials (
  hash TEXT PRIMARY KEY,
  kind TEXT NOT NULL CHECK (kind IN ('link', 'session')),
  expires_at INTEGER NOT NULL
) STRICT;

-- The dashboard's filters and chart must not slow down as the journal grows.
CREATE INDEX journal_by_grant ON journal (grant_id);
CREATE INDEX journal_sign_ins ON journal (tool) WHERE kind = 'oauth';

CREATE TABLE calls_by_hour (
  hour INTEGER PRIMARY KEY,
  calls INTEGER NOT NULL,
  failures INTEGER NOT NULL
) STRICT;

CREATE TRIGGER count_call AFTER INSERT ON journal WHEN NEW.kind = 'call' BEGIN
  INSERT INTO calls_by_hour VALUES (NEW.at / 3600000, 1, NEW.outcome IN ('failed', 'refused'))
  ON CONFLICT DO UPDATE SET calls = calls + 1, failures = failures + excluded.failures;
END;

CREATE TRIGGER count_failure AFTER UPDATE OF outcome ON journal
WHEN NEW.kind = 'call' AND NEW.outcome IN ('failed', 'refused') BEGIN
  UPDATE calls_by_hour SET failures = failures + 1 WHERE hour = NEW.at / 3600000;
END;
