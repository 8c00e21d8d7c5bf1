"""Gives each user the rights of their role. Every signed-in session stores this path, so it cannot move."""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend

from accounts.core.sql.lookups import lookup
from accounts.models import User

_active_user = lookup(User, "id = wanted::bigint AND is_active")


class RoleBackend(ModelBackend):
    """Ignores Django's groups and per-user permissions, so that there is no second way to gain a right."""

    def get_user(self, user_id: int) -> User | None:
        return _active_user(user_id)

    def get_all_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        if not user_obj.is_active:
            return set()
        return set(settings.ROLE_PERMISSIONS.get(user_obj.role, ()))
