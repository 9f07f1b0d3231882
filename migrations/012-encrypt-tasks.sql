-- The job that a task waits for, which queries can no longer read from its encrypted details.
ALTER TABLE tasks ADD COLUMN job_id TEXT;
UPDATE tasks SET job_id = details ->> 'jobId';

-- What the gateway has yet to do about rows stored in the clear: 'encrypt', and then 'vacuum'.
CREATE TABLE task_upgrade (todo TEXT NOT NULL) STRICT;
INSERT INTO task_upgrade SELECT 'encrypt'
WHERE EXISTS (SELECT 1 FROM tasks) OR EXISTS (SELECT 1 FROM skills)
  OR EXISTS (SELECT 1 FROM handoffs) OR EXISTS (SELECT 1 FROM journal);
