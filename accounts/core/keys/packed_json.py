"""JSON in about a fifth of the space, for answers that are kept for ever.

Answers differ mostly in their hashes and numbers, so those are taken out and stored as two digits to a byte. The
outline that is left is too short to compress by itself, so deflate is given a dictionary of typical outlines.

A packed value is the dictionary's number, the deflated outline, the hashes and then the numbers.
"""

import re
import zlib
from typing import Any

import orjson

# What stands for a hash and for a number in an outline. JSON never contains these bytes.
_HASH, _NUMBER = b"\x00", b"\x01"
_HASHES = re.compile(rb'"([0-9a-f]{64})"')
_HASH_BYTES = 32
# Two digits or more, or a hand's total. Other lone digits, and an amount's .00, cost less in the outline.
_NUMBERS = re.compile(rb'([0-9](?:[0-9]+(?<!\.00)|(?<=_total":[0-9])))')
_AFTER_NUMBER = "f"
# A small window and little memory, since setting zlib up costs more than compressing. A minus means no header.
_WINDOW_BITS, _MEMORY_LEVEL = -12, 4

# Stored rows depend on their dictionary, so it must never change. Add one with the next number instead.
# JSON that resembles none of it only takes more space. Here @ is a hash and # is a number.
_OUTLINES = {
    1: """
        [#,{"id":#,"amount":"#.00","status":"pending","reference":"","requested_at":"#-#-#T#:#:#.#Z","decided_at":null}]
        "either_pair","perfect_pair","super_six","lucky_six","player_bonus","banker_bonus","banker_seven",
        "player_eight","big","small"
        ,"shoe":#,"number":#,"status":"open","rules":"seven-push","rules_version":1,"commitment":@,
        "closes_at":"#-#-#T#:#:#.#Z","settled_at":null,"player":[],"banker":[],"player_total":null,"banker_total":null,
        "winner":null,"natural":null,"player_pair":null,"banker_pair":null,"bets":[
        {"id":#,"spot":"player","stake":"#.00","result":null,"returned":null,"commission":null},
        {"id":#,"spot":"banker","stake":"#.00","result":null,"returned":null,"commission":null}],"balance":"#.00"}]
        ,"shoe":#,"number":#,"status":"settled","rules":"commission","rules_version":1,"commitment":@,
        "closes_at":null,"settled_at":"#-#-#T#:#:#.#+#:00","player":["
        "],"player_total":#,"banker_total":#,"winner":"tie","natural":false,"player_pair":false,"banker_pair":false,
        "bets":[{"id":#,"spot":"banker","stake":"#.00","result":"push","returned":"#.00","commission":"0.00"},
        {"id":#,"spot":"tie","stake":"#.00","result":"win","returned":"#.00","commission":"0.00"}],
        "balance":"#.#","next_commitment":@}]
        "player_pair":true,"banker_pair":false,"bets":[{"id":#,"spot":"banker","stake":"#.00","result":"win",
        "returned":"#.#","commission":"0.#"},{"id":#,"spot":"player_pair","stake":"#.00","result":"win",
        "banker_pair":true,"bets":[{"id":#,"spot":"player","stake":"#.00","result":"no_win","returned":"0.00",
        "],"player_total":#,"banker_total":#,"winner":"player","natural":true,"player_pair":false,"banker_pair":false,
        "bets":[{"id":#,"spot":"player","stake":"#.00","result":"win","returned":"#.00","commission":"0.00"}],
        "],"player_total":#,"banker_total":#,"winner":"banker","natural":true,"player_pair":false,"banker_pair":false,
        "],"player_total":#,"banker_total":#,"winner":"player","natural":false,"player_pair":false,"banker_pair":false,
        "bets":[{"id":#,"spot":"banker","stake":"#.00","result":"no_win","returned":"0.00","commission":"0.00"},{"id":#,
        "],"player_total":#,"banker_total":#,"winner":"banker","natural":false,"player_pair":false,"banker_pair":false,
        "bets":[{"id":#,"spot":"banker","stake":"#.00","result":"win","returned":"#.00","commission":"0.00"},
        {"id":#,"spot":"tie","stake":"#.00","result":"no_win","returned":"0.00","commission":"0.00"}],
        "balance":"#.00","next_commitment":@}]
        [#,{"id":#,"table":"","shoe":#,"number":1,"status":"settled","rules":"no-commission","rules_version":1,
        "commitment":@,"closes_at":null,"settled_at":"#-#-#T#:#:#.#Z","player":["c"],"banker":["d"],"banker":["
        h"],"banker":["s"],"banker":["c","d","h","s","
    """
}
_DICTIONARIES = {
    number: b"".join(text.encode().split()).replace(b"@", _HASH).replace(b"#", _NUMBER)
    for number, text in _OUTLINES.items()
}
_NEWEST = max(_DICTIONARIES)


def pack(value: object) -> bytes:
    outline, hashes = _take_out(_HASHES, _HASH, orjson.dumps(value))
    outline, numbers = _take_out(_NUMBERS, _NUMBER, outline)
    digits = (b"".join(hashes) + _AFTER_NUMBER.encode().join(numbers)).decode()
    deflater = zlib.compressobj(wbits=_WINDOW_BITS, memLevel=_MEMORY_LEVEL, zdict=_DICTIONARIES[_NEWEST])
    deflated = deflater.compress(outline) + deflater.flush()
    return bytes([_NEWEST]) + deflated + bytes.fromhex(digits + _AFTER_NUMBER * (len(digits) % 2))


def unpack(packed: bytes) -> Any:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS, zdict=_DICTIONARIES[packed[0]])
    outline, rest = inflater.decompress(packed[1:]), inflater.unused_data
    end = outline.count(_HASH) * _HASH_BYTES
    hashes = (f'"{rest[start : start + _HASH_BYTES].hex()}"' for start in range(0, end, _HASH_BYTES))
    numbers = iter(rest[end:].hex().split(_AFTER_NUMBER))
    outline = re.sub(_NUMBER, lambda _: next(numbers).encode(), outline)
    return orjson.loads(re.sub(_HASH, lambda _: next(hashes).encode(), outline))


def _take_out(pattern: re.Pattern[bytes], mark: bytes, text: bytes) -> tuple[bytes, list[bytes]]:
    pieces = pattern.split(text)
    return mark.join(pieces[::2]), pieces[1::2]
