-- Sums of the runs' tallies. They say nothing of any customer, so erasing one leaves them.
CREATE TABLE counts (
  flow TEXT, day TEXT, version INTEGER, agent TEXT, metric TEXT, node TEXT, name TEXT,
  count INTEGER NOT NULL,
  PRIMARY KEY (flow, day, version, agent, metric, node, name)
) WITHOUT ROWID;
