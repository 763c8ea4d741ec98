"""When the table cannot go on by itself: who is missing, and what she can do about it."""

import contextlib
from collections.abc import Callable
from functools import partial

from blondes.v1 import game_pb2
from blondes_client.locale.formality import _, ngettext
from blondes_client.tui import keys, words
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.pane import Pane, Shortcut
from blondes_client.tui.table import party
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span, wrap
from blondes_client.tui.widgets.choices import Choice, Choices
from blondes_node.wire.addresses import ip_of
from blondes_node.wire.invite import BadInvite, Invite
from blondes_node.wire.pin import pin_of

_COLUMNS = 62


def _is_loopback(host: str) -> bool:
    return (ip := ip_of(host)) is not None and ip.is_loopback


def takeover(sitting: Sitting, old: game_pb2.Keeper) -> str:
    if sitting.hosts:
        now = _("You now host the table.")
    else:
        now = _("{name} now hosts the table.").format(name=sitting.table.host.name or _("The server"))
    if sitting.laptop and old.node.pin == sitting.laptop.pin:
        return now
    gone = _("{name}'s laptop is gone.").format(name=old.name) if old.name else _("The host is gone.")
    return f"{gone} {now}"


def set_aside() -> str:
    return _("The others played on without you, so you go back to their match, and yours stays in your history.")


def margin(table: game_pb2.Table) -> Span:
    if table.margin:
        return ngettext("{count} laptop to spare", "{count} laptops to spare", table.margin).format(
            count=table.margin
        ), "dim"
    return _("no laptop to spare"), "dim"


class TroubleStage(Pane):
    """A box over the table."""

    def __init__(self, sitting: Sitting, go_elsewhere: Callable[[], object]) -> None:
        self._sitting, self._go_elsewhere = sitting, go_elsewhere
        self._declined: game_pb2.Successor | None = None
        self.choices = Choices(self._offers)

    @property
    def offered(self) -> bool:
        table = self._sitting.table
        return table.HasField("successor") and (table.successor != self._declined or self._sitting.client.stalled)

    @property
    def active(self) -> bool:
        sitting = self._sitting
        over = sitting.table.phase == game_pb2.PHASE_FINISHED
        if sitting.table.party.over:
            return False
        return self.offered or not sitting.table.id or self._stranded or (sitting.client.stalled and not over)

    @property
    def _stranded(self) -> bool:
        """In a waiting room there is no match for a keeper to take over, so nothing is gained by saying it later."""
        return self._sitting.table.phase == game_pb2.PHASE_WAITING and self._sitting.cut_off

    def follow(self) -> None:
        if not self.active and self.choices.moved:
            self.choices = Choices(self._offers)

    def draw(self, canvas: Canvas) -> None:
        title, text = self._words()
        lines, offers = wrap(text, min(_COLUMNS, canvas.width) - 4), len(self._offers())
        canvas.fade()
        box = canvas.middle(_COLUMNS, len(lines) + offers + 2 + bool(offers))
        box.fill("panel")
        inside = box.frame(
            title, "bad" if (self._stranded or self._sitting.client.stalled) and not self.offered else "info"
        )
        inside.paragraph(0, text)
        self.choices.draw(inside.area(0, inside.height - offers, inside.width, offers))

    def describe(self) -> list[str]:
        return [*self._words(), *self.choices.describe()]

    def prompt(self) -> Span:
        selected = self.choices.selected
        return selected.hint if selected else _("Nothing to do but wait: play goes on by itself."), "text bold"

    def shortcuts(self) -> list[Shortcut]:
        take = partial(self._sitting.shell.once, self.choices.take)
        return [Shortcut(keys.ENTER, _("choose"), take)] if self._offers() else []

    def join_successor(self) -> None:
        sitting = self._sitting
        if sitting.laptop:
            sitting.laptop.session.follow_successor(sitting.client)
        else:
            sitting.client.follow_successor()

    def _decline(self) -> None:
        self._declined = self._sitting.table.successor

    def _words(self) -> tuple[str, str]:
        client, table = self._sitting.client, self._sitting.table
        if self.offered:
            text = _("The others carry on at {name}'s table, with the scores. Join them?")
            return _("The match has moved"), text.format(name=table.successor.host_name or _("the server"))
        if self._stranded:
            text = _("The host's laptop has stopped, or is out of reach.")
            return _("The host does not answer"), party.adrift() if self._sitting.at_party else text
        if not client.stalled:
            return client.seat.table_name, _("Looking for the table…")
        if (
            (laptop := self._sitting.laptop)
            and (node := laptop.session.node)
            and node.has_forgotten(client.seat.table_id)
        ):
            text = _("This laptop's disk has lost the last moves. Wait for a laptop that has them, or continue here.")
            return _("The table is stalled"), text
        comfort = _("Nothing is lost: play goes on by itself as soon as enough laptops are back.")
        missing = self._missing()
        text = (
            _("No answer from {names}.").format(names=words.listed(missing))
            if missing
            else _("The host does not answer.")
        )
        return _("The table is stalled"), " ".join(filter(None, (text, self._whose_cut(), comfort)))

    def _missing(self) -> list[str]:
        """A client that has just been started knows only pins: the names, and who has left, are in her journal."""
        client, laptop = self._sitting.client, self._sitting.laptop
        match = laptop.session.kept(client.seat.table_id) if laptop else None
        kept = {pin_of(each.certificate): each for each in match.opening.keepers} if match else {}
        names = []
        for keeper in client.missing:
            if not (match and (known := kept.get(keeper.node.pin))):
                names.append(keeper.name)
            elif known.player_id not in match.leavers:
                names.append(keeper.name or known.name)
        named, nameless = list(filter(None, names)), names.count("")
        if nameless == 1 and (match or client.state.table.id):
            return [*named, _("the server")]
        laptops = ngettext("{count} laptop", "{count} laptops", nameless).format(count=nameless)
        return [*named, laptops] if nameless else named

    def _whose_cut(self) -> str:
        """If it is hers, going on without the others is in vain: their match stays the real one."""
        client = self._sitting.client
        missing, answering = (
            len(client.missing),
            len(client.state.table.keepers or client.seat.nodes) - len(client.missing),
        )
        if not missing:
            return ""
        if answering < missing or self._offline():
            return _("It is probably you who are cut off, and they may be playing on: check your Wi-Fi.")
        if answering == missing:
            return _("The cut may be on either side: look round to see whether the others are playing on.")
        return _("Other laptops still answer, so it is probably not you who are cut off.")

    def _offline(self) -> bool:
        """The table was on a network, and this laptop is on none."""
        laptop, invite = self._sitting.laptop, self._sitting.table.invite
        on_none = laptop is not None and all(map(_is_loopback, laptop.session.finder.discovery.hosts))
        with contextlib.suppress(BadInvite):
            return on_none and not _is_loopback(Invite.parse(invite).address.host)
        return False

    def _offers(self) -> list[Choice]:
        sitting = self._sitting
        if self.offered:
            offers = [
                Choice(_("Join them"), self.join_successor, key="j", hint=_("Press Enter to join them."), ink="good")
            ]
            hint = _("The two matches will never become one again.")
            return offers if sitting.client.stalled else [*offers, Choice(_("Stay here"), self._decline, hint=hint)]
        here = self._continue_here()
        if self._stranded:
            hint = _("Wait, or press l to choose another table.")
            elsewhere = Choice(
                _("Go to another table"), self._go_elsewhere, key="l", hint=_("Press Enter for the lobby.")
            )
            return [Choice(_("Wait for the host"), lambda: None, hint=hint), elsewhere, *here]
        # Waiting comes first: a stray Enter during a hiccup of the Wi-Fi must not split the table in two.
        wait = Choice(_("Wait for them"), lambda: None, hint=_("Wait, or press c to continue here without them."))
        return [wait, *here] if here else []

    def _continue_here(self) -> list[Choice]:
        sitting = self._sitting
        if not (sitting.client.stalled and (laptop := sitting.laptop) and sitting.keeps):
            return []
        rematch = sitting.table.phase == game_pb2.PHASE_WAITING
        carry_on = laptop.session.host_rematch if rematch else laptop.session.continue_here
        redealt = _("This laptop hosts, the scores are kept, and this round is dealt again.")
        hint = _("This laptop hosts the rematch.") if rematch else redealt
        return [Choice(_("Continue here"), lambda: sitting.spawn(carry_on(sitting.client)), key="c", hint=hint)]
