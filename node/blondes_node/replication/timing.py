"""How long keepers wait for each other. Safety rests on none of these, only speed does."""

# Falls on every fourth tick. Each costs the host a call for each keeper, and an idle laptop should stay cool.
HEARTBEAT_SECONDS = 0.35
# Wi-Fi holds packets up for a second now and then, and players should be back within three.
TIMEOUT_SECONDS = 1.5
# Keepers stand at random within this, so that they seldom split the vote.
SPREAD_SECONDS = 0.3
# A voter leaves her candidate this long to take over before she listens to another.
GRACE_SECONDS = 0.8
# A quitting host then tries another heir.
HEIR_SECONDS = 0.5
# After the match, a keeper still unheard from is left to ask for the ending when it returns.
FAREWELL_SECONDS = 5.0
