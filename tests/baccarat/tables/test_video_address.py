"""A video address is only checked and stored here. Nothing connects to it."""

import pytest

from accounts.core.refusals import Refusal
from baccarat.models import Table
from baccarat.tables import video
from baccarat.terms import Terms


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        ("https://video.example.com/studio/whep", "https://video.example.com"),
        ("https://video.example.com:8889/a%20b/whep?room=1&x=y", "https://video.example.com:8889"),
        ("https://video.example.com?room=a@b", "https://video.example.com"),
        ("http://127.0.0.1:8889/studio/whep", "http://127.0.0.1:8889"),
        ("http://localhost/whep", "http://localhost"),
    ],
)
def test_a_plain_address_passes_and_gives_its_origin(settings, address, origin):
    settings.CASINO_LOCAL = False
    video.check_address(address)
    assert Table(video_url=address).video_origin == origin


@pytest.mark.parametrize(
    "address",
    [
        "video.example.com/whep",
        "rtsp://video.example.com/studio",
        "javascript:alert(1)",
        "https:///whep",
        "https://*.example.com/whep",
        "https://example.com;script-src/whep",
        "https://example.com 'unsafe-inline'",
        "https://example.com,other.example/whep",
        "https://example.com/whep\n",
        "https://example.com/whep\r\nX: y",
        "https://example.com\\@other.example/",
        'https://example.com/"><b>',
        "https://user:secret@example.com/whep",
        "https://example.com:0/whep",
        "https://example.com:65536/whep",
        "https://[::1]/whep",
        "https://视频.example/whep",
        "https://\N{KELVIN SIGN}.example/whep",
        "https://example.com/whep#part",
    ],
)
def test_anything_else_is_refused(address):
    with pytest.raises(Refusal) as refused:
        video.check_address(address)
    assert refused.value.field == "video_url"


@pytest.mark.parametrize("host", ["studio.example", "127.0.0.1.example.com", "localhost.example.com"])
def test_plain_http_to_another_host_is_for_local_mode(settings, host):
    settings.CASINO_LOCAL = True
    video.check_address(f"http://{host}/whep")
    settings.CASINO_LOCAL = False
    with pytest.raises(Refusal, match="Use https"):
        video.check_address(f"http://{host}/whep")


@pytest.mark.parametrize(
    ("mode", "setting"),
    [
        ("shared", {"countdown": True}),
        ("private", {"video_url": "https://video.example.com/whep"}),
        ("dealer", {"video_url": "https://example.com; script-src *"}),
    ],
)
def test_the_action_checks_too(cast, mode, setting):
    with pytest.raises(Refusal) as refused:
        cast.new_table("hall", Terms.preset("commission"), mode=mode, **setting)
    assert {refused.value.field} == set(setting)
