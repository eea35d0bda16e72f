CREATE TABLE numbers (digits TEXT PRIMARY KEY, number TEXT NOT NULL, agent TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE fires (
  agent TEXT, transition TEXT, count INTEGER NOT NULL, last_at TEXT NOT NULL,
  PRIMARY KEY (agent, transition)
) WITHOUT ROWID;
-- The calls whose transitions are in `fires`.
CREATE TABLE counted (call TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE voice_hosts (address TEXT PRIMARY KEY, seen_at TEXT NOT NULL);
CREATE TABLE call_tickets (hash TEXT PRIMARY KEY, agent TEXT NOT NULL, expires_at TEXT NOT NULL) WITHOUT ROWID;
