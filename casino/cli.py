"""The `casino` console script."""

import atexit
import gc
import logging
import sys
from importlib.metadata import version

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class
from django.db import OperationalError, ProgrammingError

from casino.monitoring import logs
from casino.ops.database.diagnosis import database_problem
from casino.ops.database.upgrades import migrations_are_waiting
from casino.ops.errors import LaunchError
from casino.ops.production import require_safe_settings

OWN_PACKAGES = {"accounts", "baccarat", "casino"}
SERVERS = {"web", "runner", "worker", "beat"}


class Utility(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        own = {name: app for name, app in get_commands().items() if app.partition(".")[0] in OWN_PACKAGES}
        lines = [f"Usage: {self.prog_name} COMMAND [--help]", "", "The casino's commands:"]
        for name in sorted(own, key=lambda name: (name != "up", name)):
            lines.append(f"  {name:<11} {load_command_class(own[name], name).help}")
        lines += ["", f"Django's own commands work too; `{self.prog_name} help --commands` lists them all."]
        return "\n".join(lines)


def main() -> None:
    # Searching what was just imported for garbage, and searching it again at exit, is a third of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if sys.argv[1:] in (["--version"], ["version"]):
        print(version("open-baccarat"))
        return
    if not SERVERS.intersection(sys.argv[1:2]):
        # The pool would log each failed attempt; the sentence below says it once.
        logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
    else:
        logging.captureWarnings(True)
    sys.excepthook = logs.print_uncaught
    try:
        _load_settings()
        if {*SERVERS, "prepare"}.intersection(sys.argv[1:2]) and settings.DATABASE_URL:
            require_safe_settings()
        Utility(sys.argv).execute()
    except LaunchError as error:
        sys.exit(str(error))
    except ImproperlyConfigured as error:
        sys.exit(_explain(error))
    except OperationalError:
        if problem := database_problem():
            sys.exit(problem)
        raise
    except ProgrammingError:
        if migrations_are_waiting():
            sys.exit("The database is not ready for this release. Run `casino prepare` or `casino up` first.")
        if problem := database_problem():  # Such as a pooler that loses prepared statements.
            sys.exit(problem)
        raise
    except KeyboardInterrupt:
        sys.exit(130)


def _load_settings() -> None:
    """Left to itself, Django would hide a bad setting behind "Unknown command"."""
    try:
        _ = settings.INSTALLED_APPS
    except ValueError as error:
        raise LaunchError(f"A setting has a bad value: {error}") from error
    except PermissionError as error:
        raise LaunchError(f"Cannot read {error.filename}: run this as the user who owns it.") from error


def _explain(error: ImproperlyConfigured) -> str:
    if "The SECRET_KEY setting" not in str(error):
        return str(error)
    return database_problem() or "Set CASINO_SECRET_KEY, or run `casino up`, which makes a key."
