"""The guided first round: one piece of advice for the moment that she is in."""

from blondes_client.locale.formality import _
from blondes_client.tui import words
from blondes_node.rules import TOP_RANK, View


def advice(view: View) -> str:
    mine = next((each for each in view.exchanges if view.seat in (each.payer, each.receiver)), None)
    if view.turn is None:
        if mine and mine.receiver == view.seat and not mine.done:
            return _(
                "Your title earns you a tribute, marked +. Give back cards you do not want: low, lone ones are best."
            )
        return _(
            "First the tribute: the fairest-haired hand their best cards to the darkest, who give back what they like."
        )
    if not view.hand:
        return _(
            "Your hand is empty: well done! The sooner you are out, the more points you get, and the darker your hair."
        )
    if view.turn != view.seat:
        return _("Be the first to get rid of all your cards. {top} is the strongest, and 1 the weakest.").format(
            top=TOP_RANK
        )
    if view.to_beat is None:
        return _(
            "You lead: lay one card, or several of one rank (↑ adds one). Get rid of your low cards while you can."
        )
    if not view.legal:
        return _("You cannot beat that, so you pass. When all the others have passed, the highest play leads again.")
    return _("To beat {play}, lay as many cards of a higher rank: those marked • will do. You may always pass.").format(
        play=words.play(view.to_beat)
    )
