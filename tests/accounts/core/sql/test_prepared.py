import pytest
from django.db import ProgrammingError

from accounts.core.sql import prepared

pytestmark = pytest.mark.django_db


def test_parameters_go_by_place_and_a_doubled_percent_sign_is_one():
    assert prepared.rows("SELECT %s::int %% %s::int, '%%s', %s::text", [7, 4, "%s"]) == [(3, "%s", "%s")]


def test_a_named_parameter_can_be_used_twice():
    values = {"small": 2, "large": 10, "unused": 0}

    assert prepared.rows("SELECT %(large)s::int - %(small)s::int, %(large)s", values) == [(8, 10)]


@pytest.mark.parametrize("params", [[], [1, 2]])
def test_the_number_of_parameters_must_fit(params):
    with pytest.raises(ProgrammingError, match="takes 1 parameters"):
        prepared.rows("SELECT %s::int", params)
