"""A client that openapi-python-client makes from the schema, used as the guide describes."""

import json
import subprocess
import sys
from datetime import date
from importlib import import_module

import httpx
from django.core.handlers.wsgi import WSGIHandler

from casino.partners import tokens
from casino.partners.models import PartnerPlayer
from tests.support.cast import balance, play
from tests.support.partners import make_partner


def generate(schema, folder):
    (folder / "schema.json").write_text(json.dumps(schema))
    (folder / "config.json").write_text('{"post_hooks": []}')  # They would only tidy the code.
    options = ["--path=schema.json", "--config=config.json", "--meta=none", "--output-path=generated"]
    command = [sys.executable, "-m", "openapi_python_client", "generate", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def test_it_goes_from_nothing_to_a_settled_bet(transactional_db, cast, client, tmp_path, monkeypatch):
    schema = client.get("/api/v1/schema/?format=json").json()
    printed = generate(schema, tmp_path)
    assert "warning" not in printed.lower(), printed
    monkeypatch.syspath_prepend(tmp_path)
    routes = {
        operation["operationId"]: import_module(f"generated.api.partner.{operation['operationId']}")
        for path, operations in schema["paths"].items()
        if path.startswith("/api/v1/partner/")
        for operation in operations.values()
    }
    models = import_module("generated.models")
    api = import_module("generated").AuthenticatedClient(
        "http://testserver",
        tokens.issue(None, make_partner().pk),
        prefix="Token",
        raise_on_unexpected_status=True,
        httpx_args={"transport": httpx.WSGITransport(WSGIHandler())},
    )

    def call(name, *path, **arguments):
        return routes[name].sync(*path, client=api, **arguments)

    def transfer(id, direction, amount):
        body = {"id": id, "player": "ext-1", "direction": direction, "amount": amount}
        return call("create_transfer", body=models.NewTransferRequest.from_dict(body))

    player = call("put_player", "ext-1", body=models.NewPartnerPlayerRequest(date(1980, 1, 31)))
    assert player.balance == "0.00"
    made = transfer("t-1", "in", "100.00")
    assert (made.status, made.balance) == ("done", "100.00")
    assert call("get_transfer", "t-1") == transfer("t-1", "in", "100.00") == made
    assert transfer("t-2", "out", "100.01").code == "insufficient_funds"
    launch = call("create_launch", body=models.NewLaunchRequest(player="ext-1", table=cast.signature.slug))
    assert client.get(launch.url).url == cast.signature.get_absolute_url()
    user = PartnerPlayer.objects.get().user
    play(user, cast.signature, banker="10.00")

    page = call("list_events")
    assert [type(event) for event in page.results] == [models.TransferCompletedEvent, models.BetSettledEvent]
    assert (page.results[1].data.player, page.results[1].data.stake) == ("ext-1", "10.00")
    assert call("list_events", after=page.cursor).results == []
    assert call("get_player", "ext-1").balance == balance(user)
