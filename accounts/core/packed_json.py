"""JSON in about a fifth of the space, for answers that are kept for ever.

An answer is too short to compress by itself, so deflate is given a dictionary of typical answers.
"""

import re
import zlib
from typing import Any

import orjson

# Stored rows name their dictionary by its number, so a dictionary must never change. Add a new one instead.
# JSON that resembles none of it only takes more space.
_DICTIONARIES = {
    1: (
        b'[201,{"id":,"amount":"","status":"pending","created_at":"'
        b'"player_pair","banker_pair","either_pair","perfect_pair","super_six","lucky_six","player_bonus",'
        b'"banker_bonus","banker_seven","player_eight","big","small",'
        b',"status":"open","rules":"seven-push","rules_version":1,"commitment":null,"closes_at":"20'
        b'Z","settled_at":null,"player":[],"banker":[],"player_total":null,"banker_total":null,"winner":null,'
        b'"natural":null,"player_pair":null,"banker_pair":null,"bets":[],"balance":"'
        b',"spot":"player","stake":"5.00","result":null,"returned":null,"commission":null},{"id":'
        b',"spot":"banker","stake":"100.00","result":"push","returned":"100.00","commission":"0.00"},{"id":'
        b',"winner":"tie","natural":false,"player_pair":true,"banker_pair":false,"bets":[{"id":'
        b',"winner":"player","natural":true,"player_pair":false,"banker_pair":true,"bets":[{"id":'
        b',"winner":"banker","natural":true,"player_pair":false,"banker_pair":false,"bets":[{"id":'
        b',"winner":"player","natural":false,"player_pair":false,"banker_pair":false,"bets":[{"id":'
        b',"status":"settled","rules":"no-commission","rules_version":1,"commitment":"'
        b',"spot":"player","stake":"25.00","result":"win","returned":"50.00","commission":"0.00"},{"id":'
        b'[200,{"id":,"table":"","shoe":,"number":1,"status":"settled","rules":"commission","rules_version":1,'
        b'"commitment":\x00,"closes_at":null,"settled_at":"20Z","player":["","banker":[""],"player_total":'
        b',"banker_total":,"winner":"banker","natural":false,"player_pair":false,"banker_pair":false,'
        b'"bets":[{"id":,"spot":"banker","stake":"10.00","result":"no_win","returned":"0.00",'
        b'"commission":"0.00"},{"id":,"spot":"tie","stake":"5.00","result":"no_win","returned":"0.00",'
        b'"commission":"0.00"}],"balance":".00","next_commitment":\x00'
    ),
}
_NEWEST = max(_DICTIONARIES)

# Deflate cannot shorten a hash in hex, so each becomes a zero byte, which JSON never has, and its own 32 bytes.
_HEX_HASH = re.compile(rb'"([0-9a-f]{64})"')
_RAW_HASH = re.compile(rb"\x00(.{32})", re.DOTALL)
# A small window and little memory, since setting zlib up costs more than compressing. A minus means no header.
_WINDOW_BITS, _MEMORY_LEVEL = -12, 4


def pack(value: object) -> bytes:
    text = _HEX_HASH.sub(lambda found: b"\x00" + bytes.fromhex(found[1].decode()), orjson.dumps(value))
    deflater = zlib.compressobj(wbits=_WINDOW_BITS, memLevel=_MEMORY_LEVEL, zdict=_DICTIONARIES[_NEWEST])
    return bytes([_NEWEST]) + deflater.compress(text) + deflater.flush()


def unpack(packed: bytes) -> Any:
    text = zlib.decompressobj(-zlib.MAX_WBITS, zdict=_DICTIONARIES[packed[0]]).decompress(packed[1:])
    return orjson.loads(_RAW_HASH.sub(lambda found: b'"%s"' % found[1].hex().encode(), text))
