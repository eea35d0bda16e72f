ALTER TABLE counted ADD COLUMN at TEXT NOT NULL DEFAULT '';
CREATE INDEX counted_by_time ON counted (at);
