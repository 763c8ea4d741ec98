"""`master` at the table. It keeps nothing between moves: its memory is rebuilt from the view each time."""

from collections.abc import Sequence

from blondes_node.rules import Play, View, hand_size
from blondes_node.strategies.master import features, memory
from blondes_node.strategies.master.network import Network, trained


class Master:
    """One pass through the network for each real choice, with no luck and no clock."""

    def __init__(self, network: Network | None = None) -> None:
        self._network = network or trained()

    def play(self, view: View) -> Play | None:
        choices = view.choices
        if len(choices) == 1:
            return choices[0]
        worth = self._weigh(recall(view), _by_rank(view), view.seat, owed=0)
        return max(
            choices, key=lambda play: worth[features.choice_of(play.rank, play.count) if play else features.PASS]
        )

    def give_back(self, view: View, count: int) -> list[int]:
        remembered, hand, cards = recall(view), _by_rank(view), []
        for owed in range(count, 0, -1):
            worth = self._weigh(remembered, hand, view.seat, owed)[features.GIVE :]
            card = max((rank for rank, held in enumerate(hand) if held), key=worth.__getitem__)
            hand[card] -= 1
            memory.note_returned(remembered, remembered[memory.PARTNER + view.seat], view.seat, card)
            cards.append(card)
        return sorted(cards)

    def _weigh(self, remembered: memory.Memory, hand: list[int], seat: int, owed: int) -> Sequence[int]:
        facts = [0] * features.MAX_TRUE_FACTS
        found = features.describe(remembered, hand, seat, owed, facts)
        return self._network.outputs(facts[:found])


def recall(view: View) -> memory.Memory:
    remembered, house = [0] * memory.SIZE, view.rules
    size, tribute = hand_size(view.players), bool(view.exchanges)
    memory.begin(remembered, view.players, size, house.pass_locks_out, house.brune_answers_first, tribute)
    for exchange in view.exchanges:
        for card in exchange.paid:
            memory.note_paid(remembered, exchange.payer, exchange.receiver, card)
        for card in exchange.returned:
            memory.note_returned(remembered, exchange.payer, exchange.receiver, card)
    for _, play in view.moves:
        memory.note_move(remembered, *((play.rank, play.count) if play else (0, 0)))
    return remembered


def _by_rank(view: View) -> list[int]:
    return [view.hand.count(rank) for rank in range(memory.ROW)]
