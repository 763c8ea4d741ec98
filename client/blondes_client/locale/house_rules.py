"""Each house rule in words, for the host's form, the waiting room and the rules page."""

from typing import NamedTuple

from blondes_client.locale import N_


class Wording(NamedTuple):
    label: str
    effect: str


WORDINGS = {
    "pass-locks-out": Wording(N_("A pass locks you out"), N_("Whoever passes is out of that trick.")),
    "brune-answers-first": Wording(
        N_("The Brune answers first"), N_("The Brune, not the Châtain, answers the opening lead.")
    ),
    "no-first-tribute": Wording(N_("No first tribute"), N_("The first round has no tribute.")),
    "second-last-pays": Wording(
        N_("The second last pays"),
        N_("With six players the Vénitienne pays the one-card tribute in the Rousse's stead."),
    ),
    "target-score=N": Wording(
        N_("Play to a target score"), N_("The match ends with the round in which somebody reaches N points.")
    ),
}
"""Untranslated, by the names in `rules.house.SPELLINGS`."""
