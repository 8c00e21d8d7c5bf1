import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import pluralize

from accounts import imports
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Refusal
from accounts.imports.reading import amounts, dates, grids, headings
from accounts.imports.reading.results import Choices, Player, Problem, Reading
from accounts.management.files import printable, read_bytes
from accounts.models import Approval, User

_OPTIONS = {
    **dict.fromkeys(headings.DATES, "--date-order"),
    "decimal_mark": "--decimal-mark",
    "sheet": "--sheet",
    "encoding": "--encoding",
}


class Command(BaseCommand):
    help = "Check a CSV or XLSX file of players, or ask for it to be imported."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- is standard input")
        mode = parser.add_mutually_exclusive_group(required=True)
        mode.add_argument("--check", action="store_true", help="change nothing; print the players and errors")
        mode.add_argument("--by", metavar="USERNAME", help="ask for the import as this administrator")
        parser.add_argument("--reason", default="From the command line", help="for whoever approves")
        parser.add_argument("--invite", action="store_true", help="mail each player a link to set a password")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="HEADING=FIELD",
            help=f"what a column holds: {', '.join(headings.FIELDS)}, or nothing to leave it out",
        )
        parser.add_argument(
            "--date-order",
            action="append",
            default=[],
            metavar="[FIELD=]ORDER",
            help=f"{', '.join(dates.ORDERS)}; for both columns of dates unless one is named",
        )
        parser.add_argument("--decimal-mark", choices=list(amounts.MARKS), default="")
        parser.add_argument("--sheet", default="", help="the name of the workbook's sheet")
        parser.add_argument("--encoding", default="", help="of a text file, such as gb18030")

    def handle(self, *, file: str, by: str | None, reason: str, invite: bool, **options: Any) -> None:
        choices = Choices(
            dict(map(_column, options["map"])),
            {field: order for text in options["date_order"] for field, order in _date_orders(text).items()},
            options["decimal_mark"],
            options["sheet"],
            options["encoding"],
        )
        try:
            administrator = None if by is None else _administrator(by)
            data, reading = _read(file, choices)
            if administrator is None or reading.errors:
                self.stdout.write(json.dumps(_as_json(reading)))
                _require_no_errors(reading)
            else:
                approval = _ask(administrator, Path(file).name, data, choices, reason, invite)
                self.stdout.write(json.dumps({"approval": approval.pk}))
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None


def _administrator(username: str) -> User:
    user = User.objects.named(username) if username.isprintable() else None
    if user is None or not user.is_active:
        raise CommandError(f"There is no active user called {printable(username)}.")
    rights.require(user, imports.PERMISSION)
    return user


def _read(file: str, choices: Choices) -> tuple[bytes, Reading]:
    try:
        data = read_bytes(file, grids.MAX_MEGABYTES, "split it")
    except CommandError as error:
        return b"", Reading(errors=[Problem(None, None, str(error))])
    reading = imports.check(data, choices)
    known = {headings.key(column.heading) for column in reading.columns}
    if known and (lost := [heading for heading in choices.columns if headings.key(heading) not in known]):
        reading.refuse(
            [Problem(None, heading, "--map names a column that the file lacks.") for heading in lost]
        )
    return data, reading


@action
def _ask(
    administrator: User, name: str, data: bytes, choices: Choices, reason: str, invite: bool
) -> Approval:
    """One transaction, so that a refusal leaves no draft behind."""
    draft = imports.upload(administrator, name, data, choices)
    return imports.ask(administrator, draft.pk, reason, invite=invite)


def _column(text: str) -> tuple[str, str]:
    heading, _, field = text.rpartition("=")
    if not heading or (field and field not in headings.FIELDS):
        raise CommandError(f"Write --map HEADING=FIELD, with one of {', '.join(headings.FIELDS)}, or none.")
    return heading, field


def _date_orders(text: str) -> dict[str, str]:
    field, _, order = text.lower().rpartition("=")
    if order not in dates.ORDERS or (field and field not in headings.DATES):
        raise CommandError("Write --date-order dmy, mdy or ymd, or name one column: date_of_birth=dmy.")
    return dict.fromkeys([field] if field else headings.DATES, order)


def _require_no_errors(reading: Reading) -> None:
    if count := len(reading.errors):
        options = {_OPTIONS[question] for question in reading.questions}
        options |= {"--map" for column in reading.columns if not column.field}
        advice = f" See whether {' or '.join(sorted(options))} helps." if options else ""
        raise CommandError(
            f"The file has {count:,} error{pluralize(count)}, and nothing was changed.{advice}"
        )


def _as_json(reading: Reading) -> dict[str, object]:
    return {
        "players": list(map(_player, reading.players)),
        "total": money.to_text(reading.total),
        "errors": [problem._asdict() for problem in reading.errors],
        "notes": reading.notes,
    }


def _player(player: Player) -> dict[str, object]:
    days = {field: day.isoformat() for field in headings.DATES if (day := getattr(player, field))}
    return player._asdict() | days | {"balance": money.to_text(player.balance)}
