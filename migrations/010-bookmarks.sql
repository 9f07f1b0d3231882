-- Calls of several steps that are running, or have stopped to ask the owner.
CREATE TABLE bookmarks (
  -- A keyed hash of the grant, the tool and the arguments.
  call TEXT PRIMARY KEY,
  -- Encrypted JSON: where the call asked. NULL while it runs.
  position BLOB,
  at INTEGER NOT NULL
) STRICT;
