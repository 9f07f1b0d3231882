-- The contents in versions/ that this database knows of.
CREATE TABLE saved_versions (
  hash TEXT PRIMARY KEY,
  -- 0 if this database saved it. Otherwise a backup may need it, and it stays until this time.
  kept_until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

INSERT INTO saved_versions
  SELECT hash, 0 FROM change_contents
  UNION SELECT content, 0 FROM checkpoint_files WHERE kind = 'file';
