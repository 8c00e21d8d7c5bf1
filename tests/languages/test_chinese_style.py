"""Many hands add to the catalogues, and they should read as one."""

import re

import pytest
from babel.messages.pofile import read_po

from tests.languages.unmarked import ROOT

# The Cockroach Road's name is Cantonese, and in neither character set.
CHARACTER = re.compile(r"(?![曱甴])[\u4e00-\u9fff]")
HALF_WIDTH = re.compile(r"[\u4e00-\u9fff][,.:;?!()]|[,;?!(][\u4e00-\u9fff]")
STYLES = {
    "zh_Hans": ("gb2312", "「 」 你 赌场 客户端种子 荷官桌 控制台 帐 账号"),
    "zh_Hant": ("big5", "“ ” 你 賭場 用戶端種子 荷官桌 控制台 賬 登錄 設置 視頻 網絡 信息 實時 當前 概率"),
}
"""A script's character set, which lacks the other's characters, and the words that it avoids."""


def slips(text, script):
    charset, avoided = STYLES[script]
    foreign = [each for each in CHARACTER.findall(text) if not each.encode(charset, "ignore")]
    return foreign + HALF_WIDTH.findall(text) + [word for word in avoided.split() if word in text]


@pytest.mark.parametrize("script", STYLES)
@pytest.mark.parametrize("domain", ["django", "djangojs"])
def test_a_catalogue_keeps_to_its_script_terms_and_punctuation(script, domain):
    with (ROOT / f"casino/locale/{script}/LC_MESSAGES/{domain}.po").open("rb") as file:
        texts = ["".join(message.string) for message in read_po(file) if message.id]
    assert len(texts) > 50
    assert {text: found for text in texts if (found := slips(text, script))} == {}


def test_a_slip_is_noticed():
    assert slips("莊赢,请联系赌场", "zh_Hans") == ["莊", "赢,", "赌场"]
    assert slips("庄问路：曱甴路的設置", "zh_Hant") == ["问", "設置"]
