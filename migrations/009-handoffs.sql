CREATE TABLE handoffs (
  id TEXT PRIMARY KEY,
  -- Chosen by the sender, so that a retry joins the same row.
  request_id TEXT NOT NULL UNIQUE,
  text TEXT NOT NULL,
  -- Null until it has ended: done, blocked or cancelled.
  ending TEXT,
  -- The grant and conversation that claimed it last.
  claim_grant TEXT,
  claim_conversation TEXT,
  claim_client TEXT,
  progress TEXT,
  report TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;
