from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from accounts.core.rates import buckets
from accounts.imports import drafts, job
from accounts.models import CacheEntry


@shared_task  # type: ignore[untyped-decorator]
def sweep_expired() -> None:
    """Django ignores expired logins and cache rows, but leaves them in their tables."""
    SessionStore.clear_expired()
    CacheEntry.objects.filter(expires__lt=timezone.now()).delete()
    buckets.delete_empty()
    drafts.discard_forgotten()


@shared_task  # type: ignore[untyped-decorator]
def apply_imports() -> None:
    job.run_waiting()
