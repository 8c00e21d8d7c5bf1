"""Why the database cannot be used, in one sentence."""

import os

import psycopg
from django.conf import settings

from casino.ops.database import url
from casino.ops.errors import LaunchError
from casino.ops.programs import OLDEST_MAJOR


def database_problem() -> str | None:
    not_running = f"No casino runs in {settings.CASINO_HOME}: start it with `casino up`, or set DATABASE_URL."
    if not settings.DATABASE_URL:
        return not_running
    try:
        with psycopg.connect(**url.parameters(settings.DATABASE_URL)) as connection:
            major = connection.info.server_version // 10_000
    except psycopg.ProgrammingError:
        # libpq's own words would repeat the URL, password and all.
        return "DATABASE_URL is malformed: check its options, and percent-encode the password."
    except psycopg.OperationalError as error:
        if not os.environ.get("DATABASE_URL"):
            return not_running
        reason = " ".join(str(error).splitlines()[0].split()).removeprefix("connection failed: ")
        return f"Cannot connect to DATABASE_URL: {reason}."
    if major < OLDEST_MAJOR:
        return f"DATABASE_URL names PostgreSQL {major}, but the casino needs {OLDEST_MAJOR} or later."
    return None


def require_database() -> None:
    if problem := database_problem():
        raise LaunchError(problem)
