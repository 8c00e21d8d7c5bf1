from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.core.typed import numerals
from accounts.management.files import printable, read_bytes
from baccarat.engine.proof import Proof, UnreadableProofError, is_digest, read_proof
from baccarat.engine.verify import Fault, Problem, Subject, verify

MAX_FILE_MEGABYTES = 1


class Command(BaseCommand):
    help = "Redo the shuffle of a downloaded shoe and check every round against it."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="a shoe's proof file; - for stdin")
        parser.add_argument("--commitment", metavar="HEX", help="the commitment you noted before betting")

    def handle(self, *args: str, **options: Any) -> None:
        noted = options["commitment"]
        if noted is not None:
            noted = numerals.plain(noted).replace(" ", "").lower()
            if not is_digest(noted):
                raise CommandError("Give the whole commitment: 64 hexadecimal digits.")
            if len(options["files"]) > 1:
                raise CommandError("A commitment belongs to one shoe; give one file with it.")
        # Every file is read first, so that a bad one leaves no partial output.
        proofs = [(printable(name), _read_file(name)) for name in options["files"]]
        failed = [name for name, proof in proofs if not self._report(name, proof, noted)]
        if failed:
            raise CommandError(f"Not verified: {', '.join(failed)}.")

    def _report(self, name: str, proof: Proof, noted: str | None) -> bool:
        faults, ended_early = verify(proof)
        if noted not in (None, proof["commitment"].lower()):
            faults.insert(0, Fault(Subject.COMMITMENT(), Problem.NOT_THE_NOTED_COMMITMENT()))
        if faults:
            self.stdout.write(f"{name}: shoe {proof['shoe']} FAILED.", self.style.ERROR)
            lines = [f"{_subject(proof, fault)}: {fault.problem}." for fault in faults]
        else:
            self.stdout.write(f"{name}: shoe {proof['shoe']} verified.", self.style.SUCCESS)
            lines = _summary(proof, ended_early)
        for line in lines:
            self.stdout.write(f"  {line}")
        return not faults


def _subject(proof: Proof, fault: Fault) -> str:
    """The engine names a round by its place in the shoe. People know it by its id, if the file has it."""
    if fault.subject.code is not Subject.ROUND:
        return fault.subject
    coup, ids = fault.subject.values["number"], {round["number"]: round["id"] for round in proof["rounds"]}
    return f"Round {ids[coup]} (coup {coup})" if coup in ids else f"Coup {coup}"


def _summary(proof: Proof, ended_early: bool) -> list[str]:
    lines = [
        f"Commitment: {proof['commitment'].lower()}",
        f"Client seed: {printable(proof['client_seed']) or '(none)'}",
        f"Rounds: {proof['rounds_dealt']}, cards used: {proof['cards_used']}",
    ]
    if void := [
        f"{round['id']} (coup {round['number']})" for round in proof["rounds"] if round["status"] == "void"
    ]:
        lines.append(f"Void rounds: {', '.join(void)}")
    if ended_early:
        lines.append("The shoe was ended before its last round.")
    return lines


def _read_file(name: str) -> Proof:
    try:
        return read_proof(read_bytes(name, MAX_FILE_MEGABYTES, "no proof file is that large"))
    except UnreadableProofError as error:
        raise CommandError(f"{printable(name)}: {error}") from None
