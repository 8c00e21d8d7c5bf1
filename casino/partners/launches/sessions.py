"""The sessions of launched logins. The statement that reads one also checks its partner, so a bet needs no other."""

from django.contrib.sessions.models import Session

from accounts.core.sql.lookups import lookup
from accounts.identity.login import sessions
from casino.partners.models import Launch, Partner

_STILL_ALLOWED = """
    session_key = wanted AND EXISTS (
        SELECT FROM partners_launch launch
        JOIN partners_partnerplayer player ON player.user_id = launch.player_id
        JOIN partners_partner partner ON partner.id = player.partner_id
        WHERE launch.session_key = wanted AND partner.is_active AND launch.origins <@ partner.origins
    )
"""


class LaunchedSessionStore(sessions.SessionStore):
    """Django signs a session with its store's name, so a key copied into the site's own cookie opens nothing."""

    find = staticmethod(lookup(Session, _STILL_ALLOWED))


def end_disallowed(partner: Partner) -> None:
    """The store already refuses these. Deleting them keeps them ended if the partner or the site is let back."""
    launches = Launch.objects.filter(player__partner=partner)
    if partner.is_active:
        launches = launches.exclude(origins__contained_by=partner.origins)
    Session.objects.filter(pk__in=launches.values("session_key")).delete()
