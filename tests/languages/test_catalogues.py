"""Everything that a player or a dealer reads is collected, translated and compiled."""

import ast
from gettext import GNUTranslations
from io import BytesIO

import pytest
from babel.messages import Catalog
from django.utils import translation

from casino.ops.translations import catalogues, refusals, sources
from tests.languages.chinese import BOTH, has_chinese
from tests.languages.unmarked import ROOT


@pytest.fixture(scope="module")
def collected():
    return list(catalogues.collect(ROOT))


def test_all_marked_text_is_translated(collected):
    assert [fault for catalogue in collected for fault in catalogue.faults()] == []
    assert all(len(catalogue.messages) > 50 for catalogue in collected)


def test_the_catalogues_are_up_to_date_and_compiled(collected):
    def lines(content):
        """Without the header that names Babel's version."""
        return [line for line in content.splitlines() if b"Generated-By" not in line]

    def translations(content):
        return {key: text for key, text in GNUTranslations(BytesIO(content))._catalog.items() if key}

    for catalogue in collected:
        (source, due), (compiled, due_compiled) = catalogue.files().items()
        assert lines(source.read_bytes()) == lines(due), "Run `casino translations`."
        assert translations(compiled.read_bytes()) == translations(due_compiled), "Run `casino translations`."


def test_django_finds_every_refusal_in_each_language():
    texts = (file.read_text("utf-8") for app in sources.APPS for file in (ROOT / app).rglob("*.py"))
    trees = [ast.parse(source) for source in texts if "Refusal(" in source]
    messages = {ast.literal_eval(message) for tree in trees for _, message in refusals.messages(tree)}
    assert len(messages) > 200
    for language in BOTH:
        with translation.override(language):
            assert [message for message in messages if not has_chinese(translation.gettext(message))] == []


def test_a_refusal_is_collected_wherever_its_message_is_kept(tmp_path):
    (tmp_path / "accounts").mkdir()
    (tmp_path / "accounts/act.py").write_text(
        'WHY = {1: "In a dictionary."}\n'
        "def act():\n"
        '    unused, why = "Not a refusal.", "In a variable."\n'
        "    Refusal(code, why if shut else WHY[key])\n"
        '    require_line(typed, "name", 20, "Passed on.")\n'
    )
    found = [text.text for _, text in sources.on_the_server(tmp_path)]
    assert found == ["In a variable.", "In a dictionary.", "Passed on."]


def test_a_missing_translation_or_gap_is_noticed():
    messages = Catalog("zh_Hans")
    for english, chinese in {
        "Deal": "",
        "Round {id}": "第 {number} 局",
        "Bet {stake}": "下注 {stake}",
    }.items():
        messages.add(english, chinese)
    faults = list(catalogues.Catalogue(ROOT / "django.po", messages).faults())
    assert [fault.rpartition(": ")[2] for fault in faults] == ["'Deal'", "'Round {id}'"]


def test_text_is_collected_as_django_will_look_it_up(tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/page.html").write_text(
        """{% translate "It's 5%" context "odds" %} {% include "a" with b=_("Sound") %}
        {% blocktranslate count n=n trimmed %} One
          deck {% plural %}{{ n }} decks{% endblocktranslate %}"""
    )
    assert [text for _, text in sources.on_the_server(tmp_path)] == [
        ("It's 5%%", "odds", None),
        ("Sound", None, None),
        ("One deck", None, "%(n)s decks"),
    ]
