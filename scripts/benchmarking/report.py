"""The runs as medians, as ratios, and as a chart."""

from html import escape
from statistics import median
from typing import Any

Run = dict[str, Any]

_FIGURES = ("moves_per_s", "latency_p50_ms", "latency_p99_ms", "server_rss_mib", "server_cpu_ms_per_move")
_HEADINGS = ("moves/s", "p50 ms", "p99 ms", "peak MiB", "CPU ms")
# By how a kind's name starts. The first that fits is taken.
_COLOURS = {"blondes,": "#ecd28f", "blondes": "#d9a521", "boardgame.io": "#b5543c", "": "#8b949e"}


def line(run: Run) -> str:
    if "moves" not in run:
        return "  ".join(f"{key} {value}" for key, value in run.items())
    dropped = f"  {run['disconnections']} disconnections" if run.get("disconnections") else ""
    return f"{run['tables']:>4} tables  {_kind(run):<38}" + "".join(f"{run[f]:>10}" for f in _FIGURES) + dropped


def summary(runs: list[Run]) -> str:
    """Each kind's medians, with ours of the same size (the first kind run) divided by them."""
    lines = [f"\n{'medians':<51}" + "".join(f"{heading:>10}" for heading in _HEADINGS)]
    for tables, kinds in _medians(runs).items():
        ours = next(iter(kinds.values()))
        for kind, figures in kinds.items():
            lines.append(f"{tables:>4} tables  {kind:<38}" + "".join(f"{figures[f]:>10.2f}" for f in _FIGURES))
            if figures is not ours:
                lines.append(f"{'first / this':>51}" + "".join(f"{ours[f] / figures[f]:>9.2f}×" for f in _FIGURES))
    lengths = {run.get("rounds") for run in runs if run["peer"] == "blondes" and "moves" in run}
    if any(run["peer"].startswith("boardgame.io") and run.get("rounds") not in lengths for run in runs):
        lines.append("This boardgame.io does not report matches as long as ours. That of a bare --peers plays them.")
    return "\n".join(lines) if len(lines) > 1 else ""


def chart(runs: list[Run]) -> str:
    """Moves a second as bars, in grey text that reads on a light or a dark page."""
    medians = _medians(runs)
    most = max(figures["moves_per_s"] for kinds in medians.values() for figures in kinds.values())
    shapes, y = ['<text x="0" y="16" font-weight="bold">Moves a second (more is better)</text>'], 24
    for tables, kinds in medians.items():
        y += 22
        shapes.append(f'<text x="0" y="{y}" font-weight="bold">{tables} table{"s" * (tables > 1)}</text>')
        for kind, figures in kinds.items():
            colour = next(colour for start, colour in _COLOURS.items() if kind.startswith(start))
            y += 20
            width = round(380 * figures["moves_per_s"] / most)
            shapes += [
                f'<text x="210" y="{y}" text-anchor="end">{escape(kind)}</text>',
                f'<rect x="220" y="{y - 12}" width="{width}" height="15" fill="{colour}"/>',
                f'<text x="{226 + width}" y="{y}">{figures["moves_per_s"]:,.0f}</text>',
            ]
    size = f'width="660" height="{y + 12}" font-family="sans-serif" font-size="13" fill="#777"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes, "</svg>\n"])


def _kind(run: Run) -> str:
    keepers = f", {run['keepers']} keepers" if run.get("keepers", 1) > 1 else ""
    return f"{run['peer']}{keepers}" + (f", beside one that {run['nuisance']}" if run.get("nuisance") else "")


def _medians(runs: list[Run]) -> dict[int, dict[str, dict[str, float]]]:
    groups: dict[int, dict[str, list[Run]]] = {}
    for run in runs:
        if "moves" in run:
            groups.setdefault(run["tables"], {}).setdefault(_kind(run), []).append(run)
    return {
        tables: {kind: {f: median(run[f] for run in alike) for f in _FIGURES} for kind, alike in kinds.items()}
        for tables, kinds in groups.items()
    }
