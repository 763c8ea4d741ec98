"""Her own check of each finished round, and the alarm if one fails."""

from blondes.v1 import game_pb2
from blondes_client.locale.errors import explain
from blondes_client.locale.faults import word_cannot_judge, word_fault
from blondes_client.locale.formality import _
from blondes_client.tui.screens.dialogs import tell
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.table.story import Weight
from blondes_client.tui.text import Span
from blondes_node.match.audit import AuditFault
from blondes_node.match.features import CannotJudge


class Audits:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._checked: set[tuple[str, int]] = set()
        self._failed: set[int] = set()
        self._unjudged = False
        self._disk = ""

    def follow(self) -> None:
        state = self._sitting.client.state
        if not state.results and self._checked:
            self._checked, self._failed, self._unjudged = set(), set(), False
        for result in state.results:
            if (key := (result.match_id, result.number)) not in self._checked:
                self._checked.add(key)
                self._check(result)

    def sound(self, result: game_pb2.RoundResult) -> bool:
        return result.number not in self._failed and not self._unjudged

    def trouble(self, error: Exception) -> None:
        """What her node found: a fault in a round, or a disk that takes no more."""
        if isinstance(error, AuditFault):
            self._alarm(error, [])
        elif (sentence := explain(error) or str(error)) != self._disk:
            self._disk = sentence
            self._warn(_("The match cannot be saved"), sentence)

    def recovered(self) -> None:
        if self._disk:
            self._disk = ""
            self._sitting.story.add(_("The match is being saved again."), "good", Weight.LOUD)

    def mark(self) -> list[Span]:
        disk = [(_("DISK TROUBLE"), "white bold on alarm"), ("  ", "")] * bool(self._disk)
        if self._failed:
            return [*disk, (_("✗ AUDIT FAILED"), "white bold on alarm"), ("  ", "")]
        if self._unjudged:
            return [*disk, (_("not audited"), "dim"), ("  ", "")]
        return [*disk, (_("✓ audited"), "good"), ("  ", "")] if self._checked else disk

    def _check(self, result: game_pb2.RoundResult) -> None:
        sitting = self._sitting
        try:
            if fault := sitting.client.state.audit(result):
                self._alarm(fault, [sitting.player(player).name for player in result.player_ids])
        except CannotJudge as unknown:
            self._unjudged = True
            sitting.story.add(word_cannot_judge(unknown), "info", Weight.LOUD)

    def _alarm(self, fault: AuditFault, names: list[str]) -> None:
        if fault.round not in self._failed:
            self._failed.add(fault.round)
            advice = _("The host's program is faulty, or somebody is cheating. Tell the table.")
            self._warn(_("✗ AUDIT FAILED"), f"{word_fault(fault, names)} {advice}")

    def _warn(self, title: str, text: str) -> None:
        sitting = self._sitting
        sitting.story.add(f"{title}. {text}", "bad bold", Weight.LOUD)
        sitting.shell.front.ring()
        if not sitting.shell.plain:
            sitting.spawn(tell(sitting.shell, title, text, "bad"))
