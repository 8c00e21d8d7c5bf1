"""An action is one transaction, which a refusal rolls back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import OperationalError, transaction
from django.utils import translation
from psycopg.errors import DeadlockDetected, LockNotAvailable

from accounts.core import groups
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared

P = ParamSpec("P")
T = TypeVar("T")

_in_action = ContextVar("in_action", default=False)
_BARELY_WAIT = "SELECT set_config('lock_timeout', '5ms', true)"


def busy() -> Refusal:
    return Refusal(Code.BUSY, "The casino is busy and nothing was changed. Try again.")


@contextmanager
def _one_transaction() -> Iterator[None]:
    token = _in_action.set(True)
    try:
        with transaction.atomic():
            yield
    except OperationalError as error:
        if isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
            raise busy() from error
        raise
    finally:
        _in_action.reset(token)


def action(function: Callable[P, T]) -> Callable[P, T]:
    """Run the function in one transaction, and in English, so that whatever text it stores is English.

    Its refusals are worded later, in the reader's language.
    """
    transact = in_one_transaction(function)

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        if translation.get_language() == settings.LANGUAGE_CODE:
            return transact(*args, **kwargs)
        with translation.override(settings.LANGUAGE_CODE):
            return transact(*args, **kwargs)

    return run


def in_one_transaction(function: Callable[P, T]) -> Callable[P, T]:
    """An action that keeps its caller's language. One called by another joins its transaction, with no savepoint.

    In a group, whose requests share a thread, an action does not wait for a lock. It rolls back, and is tried again.
    """

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        if _in_action.get():
            return function(*args, **kwargs)
        in_group = groups.is_in_group()

        def attempt() -> T:
            with _one_transaction():
                if in_group:
                    prepared.rows(_BARELY_WAIT)
                return function(*args, **kwargs)

        return groups.until_free(attempt) if in_group else attempt()

    return run


def is_in_action() -> bool:
    return _in_action.get()
