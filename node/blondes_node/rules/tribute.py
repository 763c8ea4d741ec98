"""The start of a round: the tribute is paid, and cards are given back."""

from collections.abc import Iterable, Sequence

from blondes_node.rules.cards import Cards, without
from blondes_node.rules.house import HouseRules
from blondes_node.rules.refusals import NothingToGiveBack, WrongCount
from blondes_node.rules.round import Exchange, Round
from blondes_node.rules.titles import TITLES, Title


def tributes_due(players: int, number: int, rules: HouseRules) -> tuple[Exchange, ...]:
    if number == 1 and rules.no_first_tribute:
        return ()
    titles = TITLES[players]
    to_brune = Exchange(payer=players - 1, receiver=0, size=2)
    second = Title.VENITIENNE if rules.second_last_pays and Title.VENITIENNE in titles else Title.ROUSSE
    if second not in titles:
        return (to_brune,)
    return to_brune, Exchange(payer=titles.index(second), receiver=1, size=1)


def begin_round(dealt: Sequence[Sequence[int]], number: int, rules: HouseRules) -> Round:
    """The round just after the deal, with the highest cards already paid: the payers have no choice."""
    hands = tuple(tuple(sorted(hand)) for hand in dealt)
    exchanges = []
    for due in tributes_due(len(hands), number, rules):
        paid = hands[due.payer][-due.size :]
        hands = _hand_over(hands, due.payer, due.receiver, paid)
        exchanges.append(due._replace(paid=paid))
    return _with_tribute(Round(rules, number, hands), hands, tuple(exchanges))


def owed(round: Round, seat: int) -> int:
    """How many cards this seat has yet to give back."""
    return sum(exchange.size for exchange in round.exchanges if exchange.receiver == seat and not exchange.done)


def give_back(round: Round, seat: int, cards: Iterable[int]) -> Round:
    returned = tuple(sorted(cards))
    exchange = next((each for each in round.exchanges if each.receiver == seat and not each.done), None)
    if exchange is None:
        raise NothingToGiveBack(seat)
    if len(returned) != exchange.size:
        raise WrongCount(exchange.size)
    hands = _hand_over(round.hands, seat, exchange.payer, returned)
    done = exchange._replace(done=True, returned=returned)
    return _with_tribute(round, hands, tuple(done if each is exchange else each for each in round.exchanges))


def _hand_over(hands: tuple[Cards, ...], giver: int, taker: int, cards: Cards) -> tuple[Cards, ...]:
    changed = list(hands)
    changed[giver] = without(hands[giver], cards)
    changed[taker] = tuple(sorted(hands[taker] + cards))
    return tuple(changed)


def _with_tribute(round: Round, hands: tuple[Cards, ...], exchanges: tuple[Exchange, ...]) -> Round:
    blonde = len(hands) - 1
    return round._replace(hands=hands, exchanges=exchanges, turn=blonde if all(e.done for e in exchanges) else None)
