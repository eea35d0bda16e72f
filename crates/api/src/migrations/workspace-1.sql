-- Changes whenever what turns are served may have. It is random, so that a restored backup never
-- repeats one.
CREATE TABLE revision (tag TEXT NOT NULL);
INSERT INTO revision VALUES ('');

CREATE TABLE files (
  kind TEXT, id TEXT, etag TEXT NOT NULL, updated_at TEXT NOT NULL, updated_by TEXT NOT NULL,
  summary TEXT NOT NULL, PRIMARY KEY (kind, id)
) WITHOUT ROWID;
CREATE TABLE chunks (name TEXT, part INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (name, part));
-- What each file names. A flow has links from its draft and from its published version. `origin`
-- is where a secret is sent.
CREATE TABLE links (
  kind TEXT NOT NULL, id TEXT NOT NULL, published INTEGER NOT NULL, target_kind TEXT NOT NULL,
  target TEXT NOT NULL, origin TEXT
);
CREATE INDEX links_from ON links (kind, id);
CREATE INDEX links_to ON links (target_kind, target);
CREATE TABLE secret_authors (secret TEXT PRIMARY KEY, author TEXT NOT NULL) WITHOUT ROWID;

-- Versions outlive their flow: a waiting run keeps the one it started on.
CREATE TABLE versions (
  flow TEXT, version INTEGER, note TEXT, published_at TEXT NOT NULL, published_by TEXT NOT NULL,
  text TEXT NOT NULL, PRIMARY KEY (flow, version)
);
CREATE TABLE live (flow TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE members (
  id TEXT PRIMARY KEY, email TEXT NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE shares (
  member TEXT, agent TEXT, access TEXT NOT NULL, PRIMARY KEY (member, agent)
) WITHOUT ROWID;
CREATE TABLE invitations (
  id TEXT PRIMARY KEY, email TEXT NOT NULL, role TEXT NOT NULL, expires_at TEXT NOT NULL,
  hash TEXT NOT NULL, person TEXT
) WITHOUT ROWID;
-- A key with a `resource` is the access token of an OAuth grant.
CREATE TABLE keys (
  id TEXT PRIMARY KEY, hash TEXT UNIQUE, name TEXT NOT NULL, person TEXT, role TEXT NOT NULL,
  reach TEXT NOT NULL, created_at TEXT NOT NULL, expires_at TEXT, resource TEXT
) WITHOUT ROWID;
-- Authorization codes and refresh tokens. Spent ones stay for a while, to notice a stolen copy.
CREATE TABLE vouchers (
  hash TEXT PRIMARY KEY, key TEXT NOT NULL, terms TEXT NOT NULL, expires_at TEXT NOT NULL,
  spent_at TEXT
) WITHOUT ROWID;
