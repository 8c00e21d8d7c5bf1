"""Every time shown to a person names its zone."""

import re
from datetime import UTC, datetime

import pytest
from django.db.models import DateTimeField
from django.template import Context, Template
from unfold.utils import display_for_field

NOON = datetime(2026, 7, 10, 12, tzinfo=UTC)


def shown(source, instant):
    return Template(source).render(Context({"at": instant}))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ at }}", "10 Jul 2026, 08:00 EDT"),
        ("{{ at|time }}", "08:00 EDT"),
        ("{{ at|date:'SHORT_DATETIME_FORMAT' }}", "2026-07-10 08:00:00 EDT"),
    ],
)
def test_the_default_formats(settings, source, expected):
    settings.TIME_ZONE = "America/New_York"
    assert shown(source, NOON) == expected


def test_a_field_in_admin(settings):
    settings.TIME_ZONE = "Asia/Hong_Kong"
    assert display_for_field(NOON, DateTimeField(), "") == "10 Jul 2026, 20:00 HKT"


def test_the_hour_that_repeats_when_the_clocks_go_back(settings):
    settings.TIME_ZONE = "America/New_York"
    both = [shown("{{ at|time }}", datetime(2026, 11, 1, hour, 30, tzinfo=UTC)) for hour in (5, 6)]
    assert both == ["01:30 EDT", "01:30 EST"]


def test_no_template_formats_an_instant_without_its_zone(settings):
    formats = re.compile(r"""\|date:(["'])([^"']*[HGgh]:i[^"']*)\1""")
    found = [
        (template.name, match[2])
        for template in settings.TEMPLATES[0]["DIRS"][0].rglob("*.html")
        for match in formats.finditer(template.read_text())
    ]
    assert [each for each in found if not re.search("[TeO]", each[1])] == []
