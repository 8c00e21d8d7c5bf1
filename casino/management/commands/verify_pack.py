import re
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.management.files import printable, read_bytes
from casino.packs.checking import verifying
from casino.packs.checking.archive import MAX_GIGABYTES
from casino.packs.checking.chain import Kept
from casino.packs.checking.faults import Fault
from casino.seals.format import Malformed, Signed

MAX_FAULTS = 1000


class Command(BaseCommand):
    help = "Check an auditor's pack: its files, seals, pay-outs and totals. It needs no database."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the pack's ZIP")
        parser.add_argument(
            "--key",
            action="append",
            default=[],
            help="a public key that you kept, or a file with it; may be repeated",
        )
        parser.add_argument(
            "--seal",
            action="append",
            default=[],
            help="a seal's file that you kept, or its digest; may be repeated",
        )
        parser.add_argument(
            "--max-gigabytes",
            type=int,
            default=MAX_GIGABYTES,
            metavar="N",
            help="refuse a pack that unpacks to more",
        )

    def handle(self, *args: str, **options: Any) -> None:
        name, kept = printable(options["file"]), _kept(options["key"], options["seal"])
        findings: list[str] = []
        named: set[Fault] = set()
        with closing(
            verifying.faults(Path(options["file"]), kept, findings, options["max_gigabytes"])
        ) as faults:
            for fault in faults:
                if len(named) == MAX_FAULTS:
                    raise CommandError(
                        f"{name} is NOT verified. The check stopped after {MAX_FAULTS:,} faults."
                    )
                if fault not in named:
                    named.add(fault)
                    self.stdout.write(printable(str(fault)), self.style.ERROR)
        if named:
            raise CommandError(f"{name} is NOT verified. Faults: {len(named):,}.")
        self.stdout.write(f"{name}: verified.", self.style.SUCCESS)
        for line in findings:
            self.stdout.write(f"  {printable(line)}")


def _kept(keys: list[str], seals: list[str]) -> Kept:
    found_keys, found_seals, digests = [], [], []
    for given in keys:
        if not (key := _hex(given) or _hex(_text(given))):
            raise CommandError(
                f"{printable(given)} does not hold a public key, which is 64 hexadecimal digits."
            )
        found_keys.append(key)
    for given in seals:
        if digest := _hex(given) or _hex(text := _text(given)):
            digests.append(digest)
            continue
        try:
            found_seals.append(Signed.from_json(text.encode()))
        except Malformed:
            raise CommandError(f"{printable(given)} holds neither a seal nor a seal's digest.") from None
        if not found_seals[-1].is_genuine:
            raise CommandError(f"{printable(given)} holds a seal whose signature is false.")
    return Kept(found_keys, found_seals, digests)


def _hex(text: str) -> str:
    """Copied from a mail, it may have been broken over lines."""
    digits = "".join(text.split()).lower()
    return digits if re.fullmatch("[0-9a-f]{64}", digits) else ""


def _text(name: str) -> str:
    data = read_bytes(name, 1, "no key or seal is that large")
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))  # As Windows PowerShell saves text.
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
