"""What the example partner does with a member's money after each kind of no."""

import json
from email.message import Message
from io import BytesIO
from unittest.mock import Mock
from urllib.error import HTTPError

import pytest

from scripts import example_partner as example

DONE = {"id": "t-1", "direction": "in", "amount": "100.00"}


def answer(**body):
    return BytesIO(json.dumps(body).encode())


def no(status, code):
    headers = Message()
    headers["X-Casino-Answer"] = "1"
    return HTTPError("", status, "", headers, answer(code=code, detail=code))


def member_who_gets(monkeypatch, *answers):
    opener = Mock(open=Mock(side_effect=[answer(), *answers]))
    monkeypatch.setattr(example, "build_opener", lambda _: opener)
    monkeypatch.setattr(example, "time", Mock())
    return example.Member(example.Casino("http://127.0.0.1", "token"))


def test_a_refused_token_does_not_settle_a_transfer_whose_answer_was_lost(monkeypatch):
    undecided = [
        no(401, "authentication_failed"),
        no(403, "forbidden"),
        no(409, "busy"),
        no(503, "unavailable"),
    ]
    member = member_who_gets(monkeypatch, TimeoutError(), *undecided, answer(**DONE))
    for _ in range(2):
        member.transfer("t-1", "in", "100.00")
        assert member.balance == 900


@pytest.mark.parametrize(("status", "code"), [(409, "limit_reached"), (422, "key_reused")])
def test_a_transfer_that_happened_despite_a_refusal_is_counted_once_from_its_event(monkeypatch, status, code):
    member = member_who_gets(monkeypatch, TimeoutError(), no(status, code))
    with pytest.raises(example.Refused, match=code):
        member.transfer("t-1", "in", "100.00")
    for way in ("feed", "webhook"):
        member.hear({"id": "e-1", "type": "transfer.completed", "data": DONE | {"player": member.id}}, way)
        assert member.balance == 900
