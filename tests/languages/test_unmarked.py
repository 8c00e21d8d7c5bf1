"""No English that a player or a dealer reads has been left out of translation."""

import pytest

from tests.languages import unmarked
from tests.languages.unmarked import in_model, in_python, in_script, in_style, in_template

EAGER = "from django.utils.translation import gettext as _\n"


def test_no_text_is_unmarked():
    assert list(unmarked.everywhere()) == []


def test_what_is_left_out_of_the_search_exists():
    assert [path for path in unmarked.ONLY_IN_ENGLISH if not (unmarked.ROOT / path).exists()] == []


@pytest.mark.parametrize(
    ("find", "bare", "marked"),
    [
        (in_template, "<p>{{ n }} rounds</p>", "{% blocktranslate %}{{ n }} rounds{% endblocktranslate %}"),
        (in_template, '<a title="Undo"></a>', "<a title=\"{% translate 'Undo' %}\"></a>"),
        (in_template, '<input value="Send">', '<input value="send">'),
        (in_template, '<a hx-confirm="Sure?"></a>', '<a hx-confirm="{{ question }}"></a>'),
        (in_template, '{% include "a" with b="Sound" %}', '{% include "a" with b=_("Sound") %}'),
        (in_template, '<b translate="no">SHA</b> hash', '<b translate="no">SHA</b>'),
        (in_template, '{{ day|date:"j M Y" }}', '{{ day|date:"DATE_FORMAT" }} {{ day|date:"Y-m-d" }}'),
        (in_template, "{{ table.get_mode_display }}", "{{ table.local_name }}"),
        (
            in_template,
            "{% block title %}records{% endblock %}",
            "{% block page_class %}records{% endblock %}",
        ),
        (in_template, "{{ n|pluralize }}", "{{ n }}"),
        (in_script, "say(`Round ${id}`);", 'say(gettext("Round {id}", { id }));'),
        (in_script, "say(gettext(`Round ${id}`));", 'say(`${pgettext("noun", "Bet")} ${id}`);'),
        (in_script, "say(`${count} rounds`);", "say(`${count} / ${most}`);"),
        (in_script, 'sign.textContent = "closed";', 'sign.dataset.state = "closed";'),
        (in_script, 'say("NO WIN");', 'send("POST");'),
        (in_style, '.won::after { content: "won"; }', r'.won::after { content: "\00a0"; }'),
        (in_python, 'say(f"You have {n}.")', 'say(_("You have {n}.").format(n=n))'),
        (in_python, 'say(f"{n} rounds")', 'say(f"{n}-{m}")'),
        (in_python, 'say("no limit")', 'say("no limit")  # not translated'),
        (in_python, 'raise ParseError("Send an object.")', 'raise ValueError("Send an object.")'),
        (
            in_python,
            'Field(help_text="Six digits.")',
            'import rest_framework\nField(help_text="Six digits.")',
        ),
        (in_python, 'why = "It is full."\nsay(why)', 'why = "It is full."\nRefusal(code, why)'),
        (in_python, EAGER + 'LABEL = _("Name")', EAGER + 'def label(): return _("Name")'),
        (in_model, 'raise ValidationError("Use letters.")', 'name = CharField(help_text="Use letters.")'),
    ],
)
def test_unmarked_text_is_noticed(find, bare, marked):
    assert list(find(bare))
    assert not list(find(marked))
