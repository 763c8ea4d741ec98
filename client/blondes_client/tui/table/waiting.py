"""The waiting room: who is there, how friends can come, and the owner's choices."""

from blondes.v1 import game_pb2, table_pb2
from blondes_client.locale.formality import _, ngettext
from blondes_client.tui import keys, words
from blondes_client.tui.canvas import DASHED, Canvas
from blondes_client.tui.pane import Pane, Shortcut, roomy
from blondes_client.tui.screens.options import bot_level
from blondes_client.tui.style import CALL_TO_ACT
from blondes_client.tui.table import inviting, owner
from blondes_client.tui.table.scenes import columns_for
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span, clip, wrap
from blondes_client.tui.widgets import portraits
from blondes_client.tui.widgets.choices import Choice, Choices
from blondes_node.rules import MIN_PLAYERS

_INVITE_COLUMNS = 43


class WaitingStage(Pane):
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self.choices = Choices(self._offers)

    def draw(self, canvas: Canvas) -> None:
        sitting = self._sitting
        if not roomy(canvas):
            y = 0
            for line in self._summary():
                y = canvas.paragraph(y, line)
            self.choices.draw(canvas.area(0, y, canvas.width, canvas.height - y))
            return
        canvas = canvas.middle(100, 26)
        air = int(canvas.height > 22)
        left, columns = columns_for(canvas, sitting.table.settings.seats)
        for seat in range(sitting.table.settings.seats):
            self._draw_seat(canvas.area(left + seat * columns, 1, columns, 6), seat)
        terms = wrap(" · ".join(words.terms(sitting.table.settings)), canvas.width - 2)
        for y, line in enumerate(terms, 8 - (len(terms) > 1 and not air)):
            canvas.centre(y, line, "info")
        y += 1 + air
        box = canvas.area(0, y, canvas.width - _INVITE_COLUMNS, 9).frame(_("The waiting room"), margin=0)
        self.choices.draw(box)
        self._draw_invite(
            canvas.area(canvas.width - _INVITE_COLUMNS, y, _INVITE_COLUMNS, 9).frame(_("For your friends"))
        )
        sitting.story.draw(canvas.area(1, y + 9, canvas.width - 2, canvas.height - y - 9))

    def describe(self) -> list[str]:
        return [*self._summary(), *self.choices.describe()]

    def prompt(self) -> Span:
        sitting, selected = self._sitting, self.choices.selected
        if selected and self.choices.moved and selected.hint:
            return selected.hint, "text bold"
        if sitting.me is None:
            return _("You are watching. Press a to ask for a seat."), "info"
        if self._may_start and not self._free:
            return _("Everybody is here: press Enter to start!"), CALL_TO_ACT
        if self._free:
            text = ngettext("Waiting for {count} more player…", "Waiting for {count} more players…", self._free)
            return text.format(count=self._free), "text bold"
        if sitting.table.dedicated:
            return _("The match starts as soon as everybody is ready."), "text bold"
        return _("Waiting for {name} to start the match…").format(
            name=sitting.player(sitting.table.owner_id).name
        ), "text bold"

    def shortcuts(self) -> list[Shortcut]:
        return [Shortcut(keys.ENTER, _("choose"), lambda: self._sitting.shell.once(self.choices.take))]

    @property
    def _free(self) -> int:
        return max(0, self._sitting.table.settings.seats - len(self._sitting.table.players))

    @property
    def _may_start(self) -> bool:
        table = self._sitting.table
        return self._sitting.owner and len(table.players) >= MIN_PLAYERS and not (table.dedicated and not self._free)

    def _offers(self) -> list[Choice]:
        """Enter alone starts a full table, and does no harm at any other."""
        sitting, offers = self._sitting, []
        start = Choice(
            _("Start the match"), self._start, key="d", hint=_("Press Enter to deal."), id="first", ink="good"
        )
        if self._may_start and not self._free:
            offers.append(start)
        elif sitting.me:
            offers.append(Choice(_("Wait for the others"), lambda: None, id="first"))
            if self._may_start:
                offers.append(Choice(_("Start without them"), self._start, key="d", hint=start.hint))
        else:
            offers.append(Choice(_("Watch"), lambda: None, id="first"))
            offers.append(Choice(_("Ask for a seat"), lambda: sitting.act(ask_seat=table_pb2.AskSeat()), key="a"))
        if sitting.owner:
            if self._free:
                level = bot_level(sitting.shell)
                offers.append(
                    Choice(_("Add a bot"), self._add_bot, words.level(level), "b", _("The options set its level."))
                )
            if len(sitting.table.players) + len(sitting.table.spectators) > 1:
                offers.append(Choice(_("Remove somebody"), sitting.run(owner.remove), key="x"))
            offers.append(Choice(_("Change the settings"), sitting.run(owner.configure), key="r"))
        if sitting.laptop and not sitting.private:
            hint = _("For friends who do not have the game: they only need ssh.")
            offers.append(Choice(_("Invite friends"), sitting.run(inviting.invite), key="i", hint=hint))
        if len(inviting.ways_in(sitting)) > 2:
            hint = _("This machine's address and invite on each of its networks.")
            offers.append(Choice(_("Other networks"), sitting.run(inviting.show_addresses), key="n", hint=hint))
        return offers

    def _start(self) -> None:
        self._sitting.act(start=table_pb2.Start())

    def _add_bot(self) -> None:
        self._sitting.act(add_bot=table_pb2.AddBot(strategy=bot_level(self._sitting.shell)))

    def _summary(self) -> list[str]:
        table = self._sitting.table
        seated = _("At {table}: {names} ({count}/{seats}).").format(
            table=table.name,
            names=words.listed([player.name for player in table.players]),
            count=len(table.players),
            seats=table.settings.seats,
        )
        ways = [f"{label} {value}" for label, value in inviting.ways_in(self._sitting)[:2]]
        return [seated, ", ".join(words.terms(table.settings)), *ways]

    def _draw_seat(self, column: Canvas, seat: int) -> None:
        sitting = self._sitting
        if seat >= len(sitting.table.players):
            x = (column.width - portraits.COLUMNS) // 2
            column.area(x, 0, portraits.COLUMNS, portraits.ROWS).frame(lines=DASHED)
            column.centre(4, _("free"), "dim")
            return
        player = sitting.table.players[seat]
        portraits.draw_portrait(column, 0, None, seat)
        column.centre(4, clip(player.name, column.width - 1), "bold" + " underline" * (player == sitting.me))
        column.centre(5, *self._role(player))

    def _role(self, player: game_pb2.Player) -> Span:
        if player.house_bot:
            return _("{level} bot").format(level=words.level(player.house_bot)), "dim"
        if not player.connected:
            return _("away"), "bad"
        if not player.ready:
            return _("not ready"), "dim"
        return (_("owner"), "gold") if player.id == self._sitting.table.owner_id else (_("ready"), "good")

    def _draw_invite(self, box: Canvas) -> None:
        if self._sitting.private:
            box.paragraph(0, _("This table is yours alone: it is not on the network."), "dim")
            return
        y = box.paragraph(0, _("On this network they see the table in their lobby. If not, they can type:"), "dim")
        for label, value in inviting.ways_in(self._sitting)[:2]:
            box.text(0, y, label, "dim")
            y = box.paragraph(y + 1, value, "gold bold")
