"""Keeps secrets out of logs. It works on each record as it is made, so it covers Celery's and uvicorn's too."""

import logging
import logging.config
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from types import TracebackType
from typing import Any

import psycopg
from django import db

HIDDEN = "[hidden]"
_SECRETS = [
    (re.compile(r"[0-9a-fA-F]{48,}"), HIDDEN),  # Seeds and tokens.
    (re.compile(r"(://[^\s:/@]*:)\S+@"), rf"\1{HIDDEN}@"),
    (re.compile(r"(password=)('[^']*'|[^\s&]+)"), rf"\1{HIDDEN}"),
    (re.compile(r"(/(?:reset/key|confirm-email|invitation)/)[^\s/]+"), rf"\1{HIDDEN}"),
]
# Bad data and bad syntax, which PostgreSQL quotes even in the first line of its message.
_QUOTING = (psycopg.DataError, db.DataError, psycopg.errors.SyntaxError)


def configure(config: dict[str, Any]) -> None:
    logging.setLogRecordFactory(_record)
    logging.config.dictConfig(config)


def print_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    sys.stderr.write(scrub("".join(traceback.format_exception(kind, error, trace)), [error]))


def scrub(text: str, errors: Iterable[object] = ()) -> str:
    """`errors` are those that the text may quote."""
    for error in _database_errors(errors):
        summary = _summary(error)
        text = text.replace(repr(error), f"{type(error).__name__}({summary!r})").replace(str(error), summary)
    for pattern, replacement in _SECRETS:
        text = pattern.sub(replacement, text)
    return text


def _record(*args: Any, **kwargs: Any) -> logging.LogRecord:
    record = logging.LogRecord(*args, **kwargs)
    values = record.args if isinstance(record.args, tuple) else ()
    if record.name == "uvicorn.access":  # Its formatter needs the parts. Query strings are left out.
        record.args = tuple(scrub(v.partition("?")[0]) if isinstance(v, str) else v for v in values)
        return record
    error = record.exc_info[1] if record.exc_info else None
    errors = [error, sys.exception(), record.msg, *values]
    try:
        message = record.getMessage()
    except (TypeError, ValueError, KeyError):  # A faulty log call must not fail its caller.
        message, record.args = str(record.msg), ()
    if (clean := scrub(message, errors)) != message:
        record.msg, record.args = clean, ()
    if record.exc_info and error:
        record.exc_text = scrub(logging.Formatter().formatException(record.exc_info), errors)
    return record


def _database_errors(errors: Iterable[object]) -> Iterator[Exception]:
    waiting, seen = list(errors), set()
    while waiting:
        error = waiting.pop()
        if isinstance(error, BaseException) and id(error) not in seen:
            seen.add(id(error))
            waiting += [error.__cause__, error.__context__]
            if isinstance(error, psycopg.Error | db.Error):
                yield error


def _summary(error: Exception) -> str:
    """The first line. The others quote the statement, its parameters or the failing row."""
    line = str(error).partition("\n")[0]
    if isinstance(error, _QUOTING) or isinstance(error.__cause__, _QUOTING):
        return re.sub('".*', HIDDEN, line)
    return line
