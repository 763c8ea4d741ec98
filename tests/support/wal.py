"""Damages a real write-ahead log."""

_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24


def damage_wal(path, share=0.7):
    """Flips a byte that far into what is in use. SQLite writes over an old log, and leaves the rest of it there."""
    data = bytearray(path.read_bytes())
    frame, salts, end = _FRAME_HEADER_BYTES + int.from_bytes(data[8:12]), data[16:24], _HEADER_BYTES
    while data[end + 8 : end + 16] == salts:
        end += frame
    data[int(end * share)] ^= 0xFF
    path.write_bytes(data)
