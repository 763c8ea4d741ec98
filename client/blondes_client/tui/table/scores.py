"""The scores: of this match, round by round, and of the whole evening."""

from collections.abc import Sequence

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _, ngettext
from blondes_client.tui import words
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.style import badge
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span, clip, width
from blondes_node.rules import TITLES

_NAME_COLUMNS = 14


def by_round(results: Sequence[pb.RoundResult], player_id: str) -> list[int]:
    return [
        result.points[list(result.player_ids).index(player_id)] if player_id in result.player_ids else 0
        for result in results
    ]


def draw_scores(canvas: Canvas, sitting: Sitting) -> None:
    """The latest rounds that fit, and the total."""
    for y, player in enumerate(sorted(sitting.table.players, key=lambda player: -player.score)):
        points = by_round(sitting.client.state.results, player.id)[-5:]
        end = canvas.right(y, " ".join(map(str, points)) + " " * 5, "dim")
        canvas.right(y, f"★{player.score:>2}", "gold bold")
        canvas.text(0, y, clip(player.name, end - 1), "bold" if player.id == sitting.client.state.viewer_id else "")


def draw_chart(canvas: Canvas, sitting: Sitting, order: Sequence[str]) -> None:
    """A bar for each player, in one piece for each round: its number, in the hair colour that it won her."""
    results = sitting.client.state.results
    names = min(_NAME_COLUMNS, max(width(sitting.player(player).name) for player in order))
    room = canvas.width - names - 5
    best = max(1, *(sum(by_round(results, player)) for player in order))
    scale = room // best or room / best
    for y, player in enumerate(order):
        canvas.text(0, y, clip(sitting.player(player).name, names))
        total = 0
        for number, points in enumerate(by_round(results, player), 1):
            start, total = round(total * scale), total + points
            if columns := round(total * scale) - start:
                ink = badge(TITLES[len(order)][len(order) - 1 - points])
                label = _("R{number}").format(number=number)
                label = label if columns > len(label) else ""
                piece = label.center(max(1, columns - 1), " " if canvas.look.pictures else "=")
                canvas.text(names + 1 + start, y, piece, ink)
        canvas.text(names + 1 + round(total * scale), y, str(total), "gold bold")


def standing_line(standing: pb.Standing) -> str:
    wins = ngettext("{count} win", "{count} wins", standing.wins).format(count=standing.wins)
    return f"{wins}, {words.points(standing.points)}"


def draw_standings(canvas: Canvas, standings: Sequence[pb.Standing]) -> None:
    for y, standing in enumerate(standings[: canvas.height]):
        end = canvas.right(y, standing_line(standing), "dim")
        canvas.text(0, y, clip(standing.name, end - 1))


def score_sheet(sitting: Sitting) -> list[Span]:
    lines: list[Span] = []
    if sitting.client.state.round:
        lines.append((_("This match"), "gold bold"))
        for player in sorted(sitting.table.players, key=lambda player: -player.score):
            points = " + ".join(map(str, by_round(sitting.client.state.results, player.id)))
            lines.append((_line(player.name, words.points(player.score) + f"  ({points})" * ("+" in points)), ""))
    if sitting.table.standings:
        lines += [("", "")] * bool(lines) + [(_("The evening so far"), "gold bold")]
        lines += [(_line(standing.name, standing_line(standing)), "") for standing in sitting.table.standings]
    return lines or [(_("Nobody has scored yet."), "")]


def _line(name: str, figures: str) -> str:
    return f"{name}{' ' * max(1, _NAME_COLUMNS - width(name))}{figures}"
