"""An action is one transaction, which a refusal rolls back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import OperationalError, transaction
from psycopg.errors import DeadlockDetected, LockNotAvailable

from accounts.core.refusals import Code, Refusal

P = ParamSpec("P")
T = TypeVar("T")

_in_action = ContextVar("in_action", default=False)


@contextmanager
def _one_transaction() -> Iterator[None]:
    if _in_action.get():
        yield
        return
    token = _in_action.set(True)
    try:
        with transaction.atomic():
            yield
    except OperationalError as error:
        if isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
            raise Refusal(Code.BUSY, "The casino is busy and nothing was changed. Try again.") from error
        raise
    finally:
        _in_action.reset(token)


def action(function: Callable[P, T]) -> Callable[P, T]:
    """Run the function in one transaction. An action called by another joins it, with no savepoint."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        with _one_transaction():
            return function(*args, **kwargs)

    return run


def is_in_action() -> bool:
    return _in_action.get()
