"""The stage on which a round is played: the board, her hand, and the log."""

import time
from functools import partial

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui import keys, words
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.pane import Pane, Shortcut, roomy
from blondes_client.tui.style import CALL_TO_ACT
from blondes_client.tui.table import coach, latecomer, scores
from blondes_client.tui.table.board import Board
from blondes_client.tui.table.selection import GiftSelection
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.table.story import LOUD_SECONDS, Weight
from blondes_client.tui.table.turn import GiftTurn, TrickTurn, Turn, read_ranks
from blondes_client.tui.text import Span
from blondes_client.tui.widgets.cards import chips, draw_hand
from blondes_node.rules import View

SIDE_COLUMNS = 32
# The board is no easier to read when it is any larger.
MAX_BOARD_COLUMNS, MAX_BOARD_ROWS = 104, 21
QUINTE_SECONDS = 2.0


class PlayStage(Pane):
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self.turn: Turn | None = None
        self._sparkle_ends = 0.0
        self._too_soon: Span | None = None

    def follow(self) -> None:
        """Keeps her selection for as long as the same decision stands, reconnections included."""
        state = self._sitting.client.state
        decision, view = state.decision, state.view
        kind = {"turn": TrickTurn, "give_back": GiftTurn}.get((decision and decision.WhichOneof("kind")) or "")
        if not (decision and view and kind):
            self.turn = None
        elif not (self.turn and self.turn.id == decision.id):
            self.turn = kind(self._sitting, decision, view)
            if self._too_soon is self._sitting.shell.notice:
                self._sitting.shell.notice = None

    def celebrate(self) -> None:
        self._sparkle_ends = time.monotonic() + QUINTE_SECONDS * self._sitting.show_time

    def draw(self, canvas: Canvas) -> None:
        state = self._sitting.client.state
        if not ((view := state.view) and state.round):
            return
        board = Board(self._sitting, view, state.round, time.monotonic() < self._sparkle_ends)
        if not roomy(canvas):
            self._draw_compact(canvas, board, view)
            return
        side = canvas.width >= 80 + SIDE_COLUMNS
        if side:
            self._draw_side(canvas.area(canvas.width - SIDE_COLUMNS, 0, SIDE_COLUMNS, canvas.height))
            canvas = canvas.area(0, 0, canvas.width - SIDE_COLUMNS, canvas.height)
        hand_rows = 6 if canvas.height >= 24 else 5
        log_rows = 2 if side else min(6, 2 + (canvas.height - 21) // 4)
        canvas = canvas.middle(MAX_BOARD_COLUMNS, MAX_BOARD_ROWS + hand_rows + log_rows + 2)
        air = int(canvas.height >= 26)
        board_rows = canvas.height - hand_rows - log_rows - 2 * air
        margin = int(canvas.width > 81)
        board.draw(canvas.area(margin, air, canvas.width - 2 * margin, board_rows))
        self._draw_hand(canvas.area(0, board_rows + 2 * air, canvas.width, hand_rows), view)
        log = canvas.area(1, canvas.height - log_rows, canvas.width - 2, log_rows)
        if self._guided and not self._news:
            # A notice would cover the end of it.
            if not self._sitting.shell.notice:
                log.paragraph(log_rows - 2, coach.advice(view), "info", centred=True)
        elif not side:
            self._sitting.story.draw(log)

    def describe(self) -> list[str]:
        view = self._sitting.client.state.view
        if not (view and self.turn):
            return [latecomer.wait_in_words(self._sitting)]
        # Spoken again at each turn, since the front forgets a line as soon as it is not described.
        counts = ", ".join(f"{name} {left}" for name, left in zip(view.names, view.cards_left, strict=True))
        return [
            _("Cards left: {counts}.").format(counts=counts),
            _("Your hand: {cards}.").format(cards=" ".join(map(str, view.hand))),
            _("To beat: {play}").format(play=words.play(view.to_beat)) + "." if view.to_beat else "",
        ]

    def prompt(self) -> Span:
        view = self._sitting.client.state.view
        if self.turn and not self.turn.sent:
            self.turn.shown()
            return self.turn.prompt(), CALL_TO_ACT
        if view is None or self.turn:
            return "…", "dim"
        if wake := words.wake(self._slow):
            return wake, "gold bold"
        names = words.listed([player.name for player in self._slow])
        if view.turn is None:
            return _("The tribute: waiting for {names} to give cards back.").format(names=names), "dim"
        if view.seat in view.finish:
            text = _("You are out, {place}: sit back while the others finish.")
            return text.format(place=words.place(view.finish.index(view.seat) + 1)), "good"
        return _("Waiting for {names}…").format(names=names), "dim"

    def plain_prompt(self) -> str:
        if self.turn and not self.turn.sent:
            self.turn.shown()
            return self.turn.plain_prompt()
        return words.wake(self._slow)

    def shortcuts(self) -> list[Shortcut]:
        return self.turn.shortcuts() if self.turn else []

    def press(self, key: str) -> bool:
        self._sparkle_ends = 0.0
        if self.turn:
            return self.turn.press(key) or super().press(key)
        if self._sitting.me and (key in keys.RANKS or key in (keys.ENTER, keys.SPACE)):
            self._sitting.shell.notify(_("It is not your turn yet."), "dim")
            self._too_soon = self._sitting.shell.notice
            return True
        return False

    def hear(self, line: str) -> bool:
        if self.turn and (ranks := read_ranks(line)):
            self.turn.hear_ranks(ranks)
            return True
        if not (self.turn or line):
            return True
        return super().hear(keys.SPACE if line.lower() in ("x", "pass", "passe") or read_ranks(line) else line)

    @property
    def _slow(self) -> list[pb.Player]:
        """Those who are waited for."""
        if not (round := self._sitting.client.state.round):
            return []
        seats = [round.turn] if round.HasField("turn") else [e.receiver for e in round.exchanges if not e.done]
        return [self._sitting.player(round.player_ids[seat]) for seat in seats]

    @property
    def _guided(self) -> bool:
        return self._sitting.me is not None and self._sitting.shell.wants("guide")

    @property
    def _news(self) -> bool:
        """Between her turns, the guide gives way to the news; in her turn, only to what is loud."""
        story = self._sitting.story
        return bool(story.news(Weight.LOUD, LOUD_SECONDS) if self.turn else story.news())

    def _draw_side(self, side: Canvas) -> None:
        rows = min(len(self._sitting.table.players) + 2, side.height // 2)
        scores.draw_scores(side.area(0, 0, side.width, rows).frame(_("Scores")), self._sitting)
        self._sitting.story.draw(side.area(0, rows, side.width, side.height - rows).frame(_("At the table")))

    def _draw_hand(self, area: Canvas, view: View) -> None:
        if not view.hand:
            if self._sitting.me is None:
                area.centre(area.height // 2, _("You are watching: the hands stay hidden."), "dim")
                area.paragraph(area.height // 2 - 2, latecomer.wait_in_words(self._sitting), "gold bold", centred=True)
            return
        turn = self.turn
        marks = dict.fromkeys(_received(view, self._sitting.client.state.moves), ("+", "good bold"))
        idle: list[int] = []
        if isinstance(turn, TrickTurn) and view.to_beat:
            playable = {play.rank for play in turn.selection.legal}
            idle = [position for position, rank in enumerate(view.hand) if rank not in playable]
            marks = {position: ("•", "good bold") for position, rank in enumerate(view.hand) if rank in playable}
        picked = turn.selection.picked if turn else []
        if turn and isinstance(turn.selection, GiftSelection):
            marks[turn.selection.cursor] = ("▲" if turn.selection.cursor in picked else "▼", "gold bold")
        else:
            marks.update(dict.fromkeys(picked, ("▲", "gold bold")))
        draw_hand(area, view.hand, picked, idle, marks, turn.click if turn else lambda _position: None)

    def _draw_compact(self, canvas: Canvas, board: Board, view: View) -> None:
        board.draw_compact(canvas)
        y = view.players + 1
        if wait := latecomer.wait_in_words(self._sitting):
            y = canvas.paragraph(y, wait, "gold bold")
        elif canvas.height - y >= 7 and canvas.width >= 3 * len(view.hand) + 2:
            self._draw_hand(canvas.area(0, y, canvas.width, 5), view)
            y += 5
        else:
            x = 0
            for position, rank in enumerate(view.hand):
                picked = bool(self.turn and position in self.turn.selection.picked)
                if x + 4 > canvas.width:
                    x, y = 0, y + 1
                spans = [(f"[{rank}]", "ink bold on picked")] if picked else chips([rank], canvas)
                if isinstance(self.turn, GiftTurn) and position == self.turn.selection.cursor:
                    spans[0] = (spans[0][0], f"underline {spans[0][1]}")
                if self.turn:
                    canvas.area(x, y, 3, 1).on_click(partial(self.turn.click, position))
                x = canvas.spans(x, y, spans)
            y += 1
        self._sitting.story.draw(canvas.area(0, y, canvas.width, canvas.height - y))


def _received(view: View, moves: list[pb.Move]) -> list[int]:
    """Where the cards that the tribute brought her are in her hand, until she first moves."""
    if any(move.seat == view.seat for move in moves):
        return []
    cards = [card for each in view.exchanges for card in (each.paid if each.receiver == view.seat else each.returned)]
    positions: list[int] = []
    for card in cards:
        positions += [p for p, rank in enumerate(view.hand) if rank == card and p not in positions][-1:]
    return positions
