"""Everything that a player or a dealer reads is marked, translated and compiled."""

import pytest
from babel.messages import Catalog
from babel.messages.mofile import read_mo

from casino.ops.translations import catalogues, sources
from tests.languages import unmarked
from tests.languages.unmarked import ROOT


@pytest.fixture(scope="module")
def collected():
    return list(catalogues.collect(ROOT))


def test_no_text_is_unmarked():
    assert list(unmarked.everywhere()) == []


def test_all_marked_text_is_translated(collected):
    assert [fault for catalogue in collected for fault in catalogue.faults()] == []
    assert all(len(catalogue.messages) > 50 for catalogue in collected)


def test_the_catalogues_are_up_to_date_and_compiled(collected):
    def lines(content):
        """Without the header that names Babel's version."""
        return [line for line in content.splitlines() if b"Generated-By" not in line]

    for catalogue in collected:
        assert lines(catalogue.path.read_bytes()) == lines(catalogue.files()[catalogue.path]), (
            "Run `casino translations`."
        )
        with catalogue.path.with_suffix(".mo").open("rb") as file:
            compiled = {
                (
                    each.id if isinstance(each.id, str) else each.id[0],
                    each.context and each.context.decode(),
                ): each.string
                for each in read_mo(file)
            }
        for each in catalogue.messages:
            if each.id:
                english = each.id if isinstance(each.id, str) else each.id[0]
                assert "".join(compiled[english, each.context]) == "".join(each.string)


@pytest.mark.parametrize(
    ("find", "bare", "marked"),
    [
        (
            unmarked.in_template,
            "<p>{{ n }} rounds</p>",
            "{% blocktranslate %}{{ n }} rounds{% endblocktranslate %}",
        ),
        (unmarked.in_template, '<a title="Undo"></a>', "<a title=\"{% translate 'Undo' %}\"></a>"),
        (unmarked.in_template, '{% include "a" with b="Sound" %}', '{% include "a" with b=_("Sound") %}'),
        (unmarked.in_template, '<b translate="no">SHA</b> hash', '<b translate="no">SHA</b>'),
        (unmarked.in_script, "say(`Round ${id}`);", 'say(gettext("Round {id}", { id }));'),
        (unmarked.in_script, "say(gettext(`Round ${id}`));", 'say(`${pgettext("noun", "Bet")} ${id}`);'),
        (unmarked.in_python, 'say(f"You have {n}.")', 'say(_("You have {n}.").format(n=n))'),
    ],
)
def test_unmarked_text_is_noticed(find, bare, marked):
    assert list(find(bare))
    assert not list(find(marked))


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
