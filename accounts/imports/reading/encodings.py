"""Which encodings a file that is not Unicode may have. A few names are too little for a detector to go on."""

import re
from functools import cache

NAMES = {
    "cp1252": "Western European",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese (Big5)",
    "big5hkscs": "Traditional Chinese (Hong Kong)",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp874": "Thai",
    "mac_roman": "Western European (Macintosh)",
    "utf_16_le": "Unicode (UTF-16)",
    "utf_16_be": "Unicode (UTF-16, big-endian)",
}
_CHINESE = ("gb18030", "cp950", "big5hkscs")
_SAMPLE_WORDS = 500
# Accented letters stand among plain ones. Other scripts, read as Western, give long runs and odd signs.
_NOT_WESTERN = re.compile("[^\0-\x7f]{4}|[^\0-\x7fÀ-ÖØ-öø-ÿŠšŽžŒœŸ€£¥’‘“”–—\xa0]|\0")
_WESTERN_SIGN = re.compile("(?<=[A-Za-z])[´ªº°](?=[A-Za-z .])")
_KOREAN = re.compile("(?:[\0-\x7f]*+[가-힣]){9}[\0-\x7f가-힣]*")
_WORD = re.compile("[^\0-\x7f]+")
# The commonest, in both scripts. Bytes read in the wrong encoding seldom begin with one.
_SURNAMES = frozenset(
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許邓鄧冯馮韩韓曹曾彭萧蕭肖蔡潘田"
    "董袁于余叶葉蒋蔣杜苏蘇魏程吕呂丁沈任姚卢盧傅钟鍾姜崔谭譚廖范汪陆陸金石戴贾賈韦韋夏邱方侯邹鄒熊孟秦白江阎閻薛"
    "尹段雷黎史龙龍陶贺賀顾顧毛郝龚龔邵万萬钱錢严嚴赖賴洪武莫孔庄莊游詹施简簡柯翁颜顏温溫麦麥欧歐区區伍关關岑甘"
)


def likely(data: bytes) -> list[str]:
    """Just one, if the file reads well in it."""
    if b"\0" in data:
        return list(NAMES)
    if not _NOT_WESTERN.search(_WESTERN_SIGN.sub("", data.decode("cp1252", "replace"))):
        return ["cp1252"]
    # Korean is also valid as Chinese, but uses only a part of its range.
    is_korean = _KOREAN.fullmatch(data.decode("euc_kr", "replace"))
    scores = {encoding: _as_chinese(data, encoding) for encoding in _CHINESE}
    best = max(scores, key=scores.__getitem__)
    return [best] if scores[best] >= (1.5 if is_korean else 0.7) else list(NAMES)


def _as_chinese(data: bytes, encoding: str) -> float:
    """The share of characters that are in everyday use, plus the share of words that begin with a surname."""
    try:
        words = _WORD.findall(data.decode(encoding))[:_SAMPLE_WORDS]
    except UnicodeError:
        return 0
    # An accent in a Western name reads as one character alone.
    whole = [word for word in words if len(word) > 1]
    if not whole:
        return 0
    everyday = sum(map(_is_everyday, "".join(whole))) / len("".join(words))
    return everyday + sum(word[0] in _SURNAMES for word in whole) / len(words)


@cache
def _is_everyday(character: str) -> bool:
    """Each national standard puts its frequent characters first."""
    return (
        b"\xb0\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xf9"
        or b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"
    )
