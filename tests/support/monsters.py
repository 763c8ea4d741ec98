"""Files made to cost the most to whoever reads them. Each is a function of the size that it may have."""

import json
from dataclasses import replace
from functools import cache
from itertools import count, islice

from blondes_node.match.record import record_of
from blondes_node.match.record_file import MAX_ROUNDS, write_record
from tests.support.rounds import NAMES, match_record

ACCENTS = "\u0301\u0316"  # Out of order, so that normalising a run of them takes quadratic time.


def filled(start, piece, end, size, times=None):
    """`piece` may hold a %d, which makes each one differ."""
    room = size - len((start + end).encode())
    times = min(times or room, room // len((piece % 999_999 if "%d" in piece else piece).encode()))
    middle = "".join(piece % n for n in islice(count(100_000), times)) if "%d" in piece else piece * times
    return (start + middle + end).encode()


@cache
def longest_arena_record():
    """As many rounds as the arena saves, with six players."""
    played = match_record(players=6, rounds=20)
    rounds = [type(each).FromString(each.SerializeToString()) for each in played.rounds * (MAX_ROUNDS // 20)]
    for each in rounds:
        each.secret = each.promise = each.match_id = ""
    return record_of(rounds, {name: name for name in NAMES}, played.house, arena=True)


def _with_a_wrong_score(size):
    record = longest_arena_record()
    return write_record(replace(record, scores={**record.scores, "Ada": 0})).ljust(size)


def _in_record(key, opening, piece, closing, times=None):
    start = json.dumps({name: [] for name in ("rounds", "scores") if name != key} | {"format": "blondes-match/1"})
    return lambda size: filled(f'{start[:-1]}, "{key}": {opening}', piece, closing + "}", size, times)


def _rounds(times=MAX_ROUNDS - 1, **fields):
    round = json.dumps({"seats": [], "dealt": [], "moves": [], "finish": [], **fields}, ensure_ascii=False)
    return _in_record("rounds", "[", round + ",", "0]", times)


RECORDS = {
    "deep lists": _in_record("note", "", "[", ""),
    "deep objects": _in_record("note", "", '{"a":', ""),
    "many lists": _in_record("rounds", "[", "[],", "0]"),
    "many numbers": _in_record("rounds", "[", "1e3,", "0]"),
    "many keys": _in_record("scores", "{", '"é%d":"€",', '"":-1}', 475_000),
    "as many objects as are parsed": lambda size: filled('{"a":[', '{"a":"😀"},', "0]}", size, 315_000),
    "as many texts as are parsed": lambda size: filled('{"a":[', '"😀",', "0]}", size, 1_000_000),
    "objects and a long text": lambda size: filled(
        '{"a":[' + '{"a":"€"},' * 80_000 + '0],"b":"', "a", '\\ud83d\\ude00"}', size
    ),
    "as wide a text as is parsed": lambda size: filled('\ufeff\ufeff{"a":"😀\xa0', "a", '"} ', size, 16_770_000),
    "a long key": _in_record("scores", '{"a', ACCENTS, '":1}'),
    "a long format": lambda size: filled('{"format":"a', ACCENTS, '"}', size),
    "a long text with an emoji": _in_record("note", '"😀\xa0', "a", '" '),
    "a long number": _in_record("scores", '{"a":', "9", "}"),
    "a long fraction": _in_record("scores", '{"a":0.5', "9", "}"),
    "many long numbers": _in_record("rounds", "[", "9" * 4000 + ",", "0]"),
    "many rules": _in_record("house_rules", "[", '"pass-locks-out",', "0]"),
    "many rounds": _rounds(None),
    "many moves": _rounds(moves=[{"seat": seat, "cards": [seat], "by": "é" * 20} for seat in range(150)]),
    "many cards": _rounds(dealt=[[1.0] * 50] * 6, exchanges=[{"from": 1, "to": 2, "cards": [1.0] * 50}] * 12),
    "long names": _rounds(seats=["a" + ACCENTS * 99] * 6, match="é" * 200, promise="é" * 200, secret="é" * 200),
    "a wrong score after the most rounds": _with_a_wrong_score,
    "not text": lambda size: b"\x81\xff<" * (size // 3),
}

SETTINGS = {
    "deep lists": lambda size: filled("theme = ", "[", "", size),
    "lists as deep as TOML reads": lambda size: b"theme = " + b"[" * 450 + b"]" * 450,
    "deep tables": lambda size: filled("theme = ", "{a=", "", size),
    "a dotted key": lambda size: filled("theme", ".a", " = 1", size),
    "a short dotted key": lambda size: filled("theme", ".a", " = 1", size, 1500),
    "a dotted heading": lambda size: filled("[theme", ".a", "]", size),
    "many dotted keys": lambda size: filled("", "theme.k%d" + ".a" * 40 + " = 1\n", "", size, 95),
    "a huge number": lambda size: filled("seats = 0x", "f", "", size),
    "a long number": lambda size: filled("seats = ", "9", "", size),
    "a long name": lambda size: filled('name = "a', ACCENTS, '"', size),
    "a long language": lambda size: filled('language = "a', ACCENTS, '"', size),
    "a long value": lambda size: filled('theme = "a', ACCENTS, '"', size),
    "a long key": lambda size: filled('"a', ACCENTS, '" = 1', size),
    "a long line": lambda size: filled("a", ACCENTS, "", size),
    "many lines to mend": lambda size: filled("", "[t%d]\nname = Ada\n", "", size),
    "blank lines, then lines to mend": lambda size: filled(
        "", "\n", "".join(f"[t{n}]\nname = Ada\n" for n in range(99)), size
    ),
    "many slips": lambda size: filled("", "animations%d = 1\n", "", size),
    "many returns": lambda size: filled("", "\r", "?", size),
    "a huge file": lambda size: b"#" * 300 * size,
}

NOTES = {
    "deep": lambda size: filled("", "[", "", min(size, 100_000)),
    "wide": lambda size: filled('{"seats": [', "{},", "0]}", size),
    "a long name": lambda size: filled(
        '{"chosen": true, "tables": 1e999, "name": "a', ACCENTS, '"}', min(size, 400_000)
    ),
    "a huge number": lambda size: filled('{"seats": [{"in_match": true, "saved_at": ', "9", "}]}", 1000),
}
