import re
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from casino.partners.api.access import partner_of, partner_view
from casino.partners.launches import addresses
from casino.partners.models.launches import MAX_URL_LENGTH

_OPTIONAL: dict[str, Any] = {"required": False, "allow_blank": True, "allow_null": True}


def is_web_address(text: str) -> bool:
    """It becomes a link on the casino's pages, where any other scheme could run a script.

    >>> [is_web_address(each) for each in ("http://web_1:81/a?b#c", "javascript://a/%0A1", "//a", "https://a@b")]
    [True, False, False, False]
    """
    try:
        parts = urlsplit(text)
        has_host = bool(parts.hostname) and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        return False
    return has_host and text.isprintable() and bool(re.fullmatch(r"(?i)https?://[^\s\\]+", text))


class NewLaunchSerializer(serializers.Serializer[Any]):
    player = serializers.CharField(trim_whitespace=False, help_text="Your own id for the player.")
    table = serializers.SlugField(help_text="A table's slug. Leave it out for the lobby.", **_OPTIONAL)
    language = serializers.ChoiceField(
        [code for code, name in settings.LANGUAGES],
        required=False,
        help_text="Leave it out to keep the player's last language, or else their browser's.",
    )
    lobby_url = serializers.CharField(
        max_length=MAX_URL_LENGTH, help_text="The http or https address of the way back to you.", **_OPTIONAL
    )

    def validate_lobby_url(self, text: str | None) -> str | None:
        if text and not is_web_address(text):
            raise serializers.ValidationError(_("Give a whole address that starts with https:// or http://."))
        return text


class LaunchSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(
        help_text="Redirect the player here, or make it a frame's source. It works once."
    )
    expires_at = serializers.DateTimeField()


@extend_schema(
    tags=["partner"],
    operation_id="create_launch",
    request=NewLaunchSerializer,
    responses={201: LaunchSerializer},
)
@partner_view(["POST"])
def launches(request: Request) -> Response:
    """Make an address that signs your player in. It works once, within two minutes. A repeat makes another."""
    asked = NewLaunchSerializer(data=request.data)
    asked.is_valid(raise_exception=True)
    given = {name: value for name, value in asked.validated_data.items() if value}
    launch, path = addresses.make(partner_of(request), given.pop("player"), **given)
    answer = LaunchSerializer({"url": _site(request) + path, "expires_at": launch.expires_at})
    return Response(answer.data, status=201, headers={"Cache-Control": "no-store"})


def _site(request: Request) -> str:
    """In production a partner may call by a private name. A local casino has whatever name it is called by."""
    return request.build_absolute_uri("/")[:-1] if settings.CASINO_LOCAL else str(settings.CASINO_SITE_URL)
