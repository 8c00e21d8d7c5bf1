"""The sessions of launched logins. The statement that reads one also checks its partner, so a bet needs no other."""

from django.contrib.sessions.models import Session

from accounts.core.sql.lookups import lookup
from accounts.identity.login import sessions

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
