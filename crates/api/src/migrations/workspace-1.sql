-- Rises whenever what turns are served may have changed.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (1);

CREATE TABLE settings (name TEXT PRIMARY KEY, sealed BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
  kind TEXT, id TEXT, etag TEXT NOT NULL, updated_at TEXT NOT NULL, updated_by TEXT NOT NULL,
  summary TEXT NOT NULL, PRIMARY KEY (kind, id)
) WITHOUT ROWID;
CREATE TABLE chunks (name TEXT, part INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (name, part));
-- What each file names. `origin` is where it sends a secret.
CREATE TABLE links (
  kind TEXT NOT NULL, id TEXT NOT NULL, target_kind TEXT NOT NULL, target TEXT NOT NULL, origin TEXT
);
CREATE INDEX links_from ON links (kind, id);
CREATE INDEX links_to ON links (target_kind, target);

-- Versions outlive their flow: a waiting run keeps the one it started on.
CREATE TABLE versions (
  flow TEXT, version INTEGER, etag TEXT NOT NULL, note TEXT, published_at TEXT NOT NULL,
  published_by TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (flow, version)
);
CREATE TABLE live (flow TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE secrets (
  id TEXT PRIMARY KEY, updated_at TEXT NOT NULL, updated_by TEXT NOT NULL, sealed BLOB NOT NULL
) WITHOUT ROWID;
-- Where each secret may be sent without asking an administrator again.
CREATE TABLE origins (secret TEXT, origin TEXT, PRIMARY KEY (secret, origin)) WITHOUT ROWID;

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
