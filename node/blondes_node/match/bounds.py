"""The least and the most of each setting. Apart from the settings, so that `--help` need not load protobuf."""

from blondes_node.rules import MAX_PLAYERS, MIN_PLAYERS

SEATS = MIN_PLAYERS, MAX_PLAYERS
# The most keeps a snapshot, which holds every finished round, near 100 kB.
ROUNDS = 1, 99
CLOCK_SECONDS = 0.0, 3600.0
PACE = 0.0, 60.0
# Of a party: half as many again as it is meant for. Every change to a table tells its viewers of all of them.
MAX_GUESTS = 60
