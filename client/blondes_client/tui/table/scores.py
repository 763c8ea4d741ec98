"""The scores: of this match, round by round, and of the whole evening."""

from collections.abc import Sequence

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui import words
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.style import badge
from blondes_client.tui.table import standings
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span, clip, width
from blondes_node.rules import TITLES

_NAME_COLUMNS = 14


def by_round(results: Sequence[pb.RoundResult], player_id: str) -> list[int | None]:
    """None for a round that she was not in."""
    return [
        result.points[list(result.player_ids).index(player_id)] if player_id in result.player_ids else None
        for result in results
    ]


def head_start(results: Sequence[pb.RoundResult], player: pb.Player) -> int:
    """What a latecomer was given as she sat down."""
    return max(0, player.score - sum(filter(None, by_round(results, player.id))))


def _best_first(table: pb.Table) -> list[pb.Player]:
    return sorted(table.players, key=lambda player: (player.dropped, -player.score))


def draw_scores(canvas: Canvas, sitting: Sitting) -> None:
    """The latest rounds that fit, and the total."""
    for y, player in enumerate(_best_first(sitting.table)):
        points = by_round(sitting.client.state.results, player.id)[-5:]
        end = canvas.right(y, " ".join("-" if each is None else str(each) for each in points) + " " * 5, "dim")
        canvas.right(y, f"★{player.score:>2}", "dim" if player.dropped else "gold bold")
        name = f"({player.name})" if player.dropped else player.name
        ink = "bold" if player.id == sitting.client.state.viewer_id else "dim" if player.dropped else ""
        canvas.text(0, y, clip(name, end - 1), ink)


def draw_chart(canvas: Canvas, sitting: Sitting, order: Sequence[str]) -> None:
    """A bar for each player, in one piece for each round: its number, in the hair colour that it won her."""
    results = sitting.client.state.results
    names = min(_NAME_COLUMNS, max(width(sitting.player(player).name) for player in order))
    room = canvas.width - names - 5
    best = max(1, *(sitting.player(player).score for player in order))
    scale = room // best or room / best
    for y, player in enumerate(order):
        canvas.text(0, y, clip(sitting.player(player).name, names))
        total = head_start(results, sitting.player(player))
        canvas.text(names + 1, y, "·" * (round(total * scale) - 1), "dim")
        for number, (result, points) in enumerate(zip(results, by_round(results, player), strict=True), 1):
            start, total = round(total * scale), total + (points or 0)
            if columns := round(total * scale) - start:
                place = list(result.finish).index(list(result.player_ids).index(player))
                ink = badge(TITLES[len(result.player_ids)][place])
                label = _("R{number}").format(number=number)
                label = label if columns > len(label) else ""
                piece = label.center(max(1, columns - 1), " " if canvas.look.pictures else "=")
                canvas.text(names + 1 + start, y, piece, ink)
        canvas.text(names + 1 + round(total * scale), y, str(total), "gold bold")


def standing_line(standing: pb.Standing) -> str:
    return f"{words.wins(standing.wins)}, {words.points(standing.points)}"


def draw_standings(canvas: Canvas, totals: Sequence[pb.Standing]) -> None:
    for y, standing in enumerate(totals[: canvas.height]):
        end = canvas.right(y, standing_line(standing), "dim")
        canvas.text(0, y, clip(standing.name, end - 1))


def score_sheet(sitting: Sitting) -> list[Span]:
    lines: list[Span] = []
    if sitting.client.state.round:
        lines.append((_("This match"), "gold bold"))
        lines += [_score_line(sitting.client.state.results, player) for player in _best_first(sitting.table)]
    totals = [_line(standing.name, standing_line(standing)) for standing in sitting.table.standings]
    if evening := standings.in_words(sitting.standings) or totals:
        lines += [("", "")] * bool(lines) + [(_("The evening so far"), "gold bold"), *((line, "") for line in evening)]
    return lines or [(_("Nobody has scored yet."), "")]


def _score_line(results: Sequence[pb.RoundResult], player: pb.Player) -> Span:
    parts = [str(points) for points in by_round(results, player.id) if points is not None]
    if start := head_start(results, player):
        parts.insert(0, _("{points} to start").format(points=start))
    figures = words.points(player.score) + f"  ({' + '.join(parts)})" * (len(parts) > 1 or bool(start))
    note = _("place dropped") if player.dropped else _("gone") if player.left else ""
    return _line(player.name, f"{figures}  {note}".rstrip()), "dim" if player.dropped else ""


def _line(name: str, figures: str) -> str:
    return f"{name}{' ' * max(1, _NAME_COLUMNS - width(name))}{figures}"
