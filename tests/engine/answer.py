"""Answers each line of standard input, an operation and its JSON, with the plugin module."""

import sys

from cauce import Cauce

engine = Cauce(sys.argv[1])
for line in sys.stdin:
    print(engine.exchange(*line.split(" ", 1)))
