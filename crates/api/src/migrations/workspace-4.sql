-- The variables that each served flow saves to its customers' memory.
CREATE TABLE remembered (flow TEXT, name TEXT, PRIMARY KEY (flow, name)) WITHOUT ROWID;
INSERT OR IGNORE INTO remembered
  SELECT flow, kept.value FROM live JOIN versions USING (flow, version),
    json_each(ltrim(text, char(65279)), '$.nodes') AS node,
    json_each(node.value, '$.remember') AS kept;
