CREATE TABLE workspaces (id TEXT PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO workspaces VALUES ('main', 'Cauce');

CREATE TABLE accounts (
  id TEXT PRIMARY KEY, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL, password TEXT NOT NULL
);
-- Where to look for a person. Each workspace's own list of members has the last word.
CREATE TABLE memberships (account TEXT, workspace TEXT, UNIQUE (account, workspace));
CREATE TABLE sessions (hash TEXT PRIMARY KEY, account TEXT NOT NULL, expires_at TEXT NOT NULL);
CREATE TABLE attempts (email TEXT NOT NULL, address TEXT NOT NULL, expires_at TEXT NOT NULL);
CREATE INDEX attempts_by_email ON attempts (email);
