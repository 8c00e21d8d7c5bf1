import pytest

from accounts.core.keys.idempotency import once
from accounts.core.refusals import Refusal
from accounts.models import Operation
from baccarat.models import Round
from tests.support.cast import balance, play


def code_of(call, *args):
    with pytest.raises(Refusal) as refused:
        call(*args)
    return refused.value.code


def test_a_repeat_gets_the_first_answer_whatever_the_order_of_its_fields(cast):
    assert once(cast.player, "k", "/a", {"x": 1, "y": 2}, lambda: {"n": 1}) == {"n": 1}
    assert once(cast.player, "k", "/a", {"y": 2, "x": 1}, pytest.fail) == {"n": 1}


@pytest.mark.parametrize(("path", "body"), [("/b", 1), ("/a", 2)])
def test_a_key_serves_one_request_of_one_user(cast, path, body):
    once(cast.player, "k", "/a", 1, lambda: "first")
    assert code_of(once, cast.player, "k", path, body, pytest.fail) == "key_reused"
    assert once(cast.rival, "k", path, body, lambda: "own") == "own"


@pytest.mark.parametrize("key", [None, "", "k" * 201, "a\0b", "\ud800"], ids=ascii)
def test_a_bad_key_is_refused(cast, key):
    assert code_of(once, cast.player, key, "/", {}, pytest.fail) == "key_required"


def test_a_refusal_undoes_the_work_and_leaves_the_key_unused(cast):
    player, table = cast.player, cast.signature

    def overreach():
        play(player, table, banker="10.00")
        play(player, table, banker="5000.00")

    assert code_of(once, player, "k", "/", {}, overreach) == "insufficient_funds"
    assert (balance(player), Round.objects.count(), Operation.objects.count()) == ("1000.00", 0, 0)
    assert once(player, "k", "/", {"other": "body"}, lambda: "done") == "done"
