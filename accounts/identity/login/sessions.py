"""Django's database sessions, read with a prepared statement, since every bet from a page reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.core import prepared


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        unexpired = "WHERE session_key = %s AND expire_date > %s"
        # A cookie can hold anything, and PostgreSQL takes no NUL.
        for session in prepared.select(Session, unexpired, key, timezone.now()) if key.isalnum() else []:
            return session
        self._session_key = None
        return None
