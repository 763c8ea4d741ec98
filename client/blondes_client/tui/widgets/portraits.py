"""The players' faces, the armchair, the cardboard box and the wig."""

from blondes_client.tui.canvas import Canvas
from blondes_client.tui.style import tint
from blondes_node.rules import Title

COLUMNS, ROWS = 9, 4
FULL_COLUMNS, FULL_ROWS = 13, 7

# H hair, S skin, e eyes, m lips, d dress, V and P the armchair, C and T the box.
_HEADS = {
    Title.BRUNE: "..HHHHH.. .HHHHHHH. .HHSSSHH. .HSeSeSH. .HSSSSSH. .HSSmSSH. .HHSSSHH. ..ddddd..",
    Title.CHATAIN: "...HHH... ..HHHHH.. .HHHHSSH. .HSeSeSH. .HSSSSSH. .HSSmSSH. ...SSS... ..ddddd..",
    Title.AUBURN: "...HHHHH. ..HHHHHHH .HSSHHHHH .HSeSeS.H ..SSSSS.H ..SSmSS.H ...SSS... ..ddddd..",
    Title.ROUSSE: "...HHH... H.HHHHH.H HHHSSSHHH H.SeSeS.H H.SSSSS.H ..SSmSS.. ...SSS... ..ddddd..",
    Title.VENITIENNE: "...HHH... ..HHHHH.. .HHSHSHH. .HSeSeSH. .HSSSSSH. .HSSmSSH. HH.SSS.HH H.ddddd.H",
    Title.BLONDE: ".HH.H.HH. HHHHHHHHH .HHSSSHH. HHSeSeSHH .HSSSSSH. HHSSmSSHH H.HSSSH.H ..ddddd..",
}
# Before the draw nobody has a hair colour, so everybody wears a party hat.
_NOBODY = "....H.... ...HHH... ..HHHHH.. ..SeSeS.. ..SSSSS.. ..SSmSS.. ...SSS... ..ddddd.."
_SMALL_ARMCHAIR = ".VVVVVVV. VVVVVVVVV VVVVVVVVV VVVVVVVVV VVVVVVVVV PVVVVVVVP PVVVVVVVP PPVVVVVPP"
_SMALL_BOX = "......... ......... ......... ......... ......... ......... TC.....CT .CCCTCCC."
_BODY = "...SdddddS... ....ddddd.... .....S.S..... .....S.S..... ....dd.dd...."
_ARMCHAIR = (
    "...VVVVVVV... ..VVVVVVVVV.. .VVVVVVVVVVV. .VVVVVVVVVVV. .VVVVVVVVVVV. .VVVVVVVVVVV. .VVVVVVVVVVV. "
    "PPVVVVVVVVVPP PPPVVVVVVVPPP PPPPPPPPPPPPP PPPPPPPPPPPPP PPPPPPPPPPPPP .VVVVVVVVVVV. .C.........C."
)
_BOX = "T...........T .TCCCCCCCCCT. ..CCCCTCCCC.. ..CCCCTCCCC.. ..CCCCTCCCC.."
_CHAIR = "..WWWWWWWWW.. ..W.......W.. ..W.......W.. ..WWWWWWWWW.. ..W.......W.. ..W.......W.. ..W.......W.."

_HAIR_IN_ASCII = {Title.CHATAIN: "%", Title.AUBURN: "&", Title.ROUSSE: "*", Title.VENITIENNE: "~"}


def draw_portrait(canvas: Canvas, y: int, title: Title | None, dress: int, *, seated: bool = True) -> None:
    """Head and shoulders, centred. `dress` tells players apart from round to round, since their hair changes."""
    x = (canvas.width - COLUMNS) // 2
    if not canvas.look.pictures:
        for row, line in enumerate(_in_ascii(title)):
            canvas.text(x, y + row, line, tint(title) if title else "dim")
        return
    colours = _colours(title, dress)
    layers = [_HEADS[title] if title else _NOBODY]
    if seated and title is Title.BRUNE:
        layers.insert(0, _SMALL_ARMCHAIR)
    elif seated and title is Title.BLONDE:
        layers.append(_SMALL_BOX)
    canvas.pixels(x, y, _stack([(0, 0, layer) for layer in layers], COLUMNS, ROWS), colours)


def draw_seated(canvas: Canvas, y: int, title: Title, dress: int) -> None:
    """From head to foot, centred, on the seat that goes with her title."""
    if not canvas.look.pictures:
        draw_portrait(canvas, y + 2, title, dress)
        return
    seat = {Title.BRUNE: (0, 0, _ARMCHAIR), Title.BLONDE: (0, 9, _BOX)}.get(title, (0, 7, _CHAIR))
    picture = _stack([seat, (2, 1, _HEADS[title]), (0, 9, _BODY)], FULL_COLUMNS, FULL_ROWS)
    canvas.pixels((canvas.width - FULL_COLUMNS) // 2, y, picture, _colours(title, dress))


def _stack(layers: list[tuple[int, int, str]], columns: int, rows: int) -> list[str]:
    picture = [["."] * columns for _ in range(2 * rows)]
    for left, top, layer in layers:
        for y, line in enumerate(layer.split(), top):
            for x, pixel in enumerate(line, left):
                if pixel != ".":
                    picture[y][x] = pixel
    return ["".join(line) for line in picture]


def _colours(title: Title | None, dress: int) -> dict[str, str]:
    fixed = {"S": "skin", "e": "ink", "m": "lips", "V": "velvet", "P": "plush", "C": "carton", "T": "tape", "W": "rail"}
    return {**fixed, "H": f"hair{title.value}" if title else f"dress{dress % 6}", "d": f"dress{dress % 6}"}


def _in_ascii(title: Title | None) -> tuple[str, ...]:
    if title is Title.BRUNE:
        return " .#####. ", " |(o.o)| ", "[|_\\_/_|]", " ||---|| "
    if title is Title.BLONDE:
        return " @@@@@@@ ", "@@(o.o)@@", " @_\\_/_@ ", " |__^^_| "
    hair = _HAIR_IN_ASCII[title] if title else "_"
    return f"  {hair * 5}  ", f" {hair}(o.o){hair} " if title else "  (o.o)  ", "   \\_/   ", "  /   \\  "
