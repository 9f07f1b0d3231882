CREATE TABLE tasks (
  id TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL,
  status TEXT NOT NULL,
  skill TEXT,
  -- 1 or 0 once a run has reached a verdict. A skill's success rate is counted from these.
  passed INTEGER,
  -- JSON: the rest of a Task.
  details TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX tasks_by_status ON tasks (status, grant_id);
CREATE INDEX tasks_by_skill ON tasks (skill, created_at) WHERE skill IS NOT NULL;

CREATE TABLE task_steps (
  task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  id TEXT NOT NULL,
  position INTEGER NOT NULL,
  status TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  -- JSON: what this attempt has done so far, with its evidence.
  progress TEXT NOT NULL,
  -- JSON: the tool, its arguments and the check.
  plan TEXT NOT NULL,
  PRIMARY KEY (task_id, id)
) STRICT;

CREATE TABLE skills (
  name TEXT PRIMARY KEY,
  -- JSON: description, triggers, parameters and plan.
  definition TEXT NOT NULL,
  saved_at INTEGER NOT NULL
) STRICT;

-- The jobs that are turns of a Codex thread.
CREATE TABLE agent_turns (
  job_id TEXT PRIMARY KEY,
  -- The job of the thread's first turn.
  thread TEXT NOT NULL,
  agent TEXT NOT NULL
) STRICT;
