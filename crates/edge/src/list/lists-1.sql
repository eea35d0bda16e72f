-- `customer` is a hash. `position` is the row's time, then a hash that orders rows of one instant.
CREATE TABLE items (
  customer TEXT, channel TEXT, agent TEXT, list TEXT, key TEXT, tag TEXT NOT NULL,
  position TEXT NOT NULL, sealed BLOB NOT NULL
);
CREATE UNIQUE INDEX by_customer ON items (customer, channel, agent, list, key);
CREATE INDEX by_tag ON items (list, tag, position);
-- Runs are most of what is written, and are only read by their tag.
CREATE INDEX by_time ON items (list, position) WHERE list <> 'runs';
CREATE INDEX by_agent ON items (list, agent, position) WHERE list <> 'runs';
CREATE INDEX by_channel ON items (list, channel, position) WHERE list <> 'runs';
