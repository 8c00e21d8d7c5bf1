"""Django's database sessions, read with a prepared statement, since every bet from a page reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.core.sql.lookups import lookup


class SessionStore(db.SessionStore):
    find = staticmethod(lookup(Session, "session_key = wanted"))

    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        # A cookie can hold anything, and PostgreSQL takes no NUL.
        session = self.find(key) if key.isalnum() else None
        if session and session.expire_date > timezone.now():
            return session
        self._session_key = None
        return None
