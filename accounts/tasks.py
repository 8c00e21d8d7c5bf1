from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from accounts.core.rates import buckets
from accounts.identity import sign_ins
from accounts.imports import drafts, job
from accounts.mail import sending
from accounts.models import CacheEntry


@shared_task  # type: ignore[untyped-decorator]
def sweep_expired() -> None:
    """Django ignores expired logins and cache rows, but leaves them in their tables."""
    SessionStore.clear_expired()
    CacheEntry.objects.filter(expires__lt=timezone.now()).delete()
    buckets.delete_empty()
    drafts.discard_forgotten()
    sign_ins.forget_old()
    sending.forget_old()


@shared_task  # type: ignore[untyped-decorator]
def send_mail() -> None:
    sending.send_due()


@shared_task  # type: ignore[untyped-decorator]
def apply_imports() -> None:
    job.run_waiting()
