"""Writing a delivery's mail. It is written afresh for each attempt, with the recipient's rights as they are then."""

from typing import NamedTuple

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import translation

from accounts.admin.common.columns import admin_url
from accounts.core import money
from accounts.mail import letters, outbox
from accounts.models import OutgoingMail
from casino.delivery import deliveries, recipients, seals
from casino.delivery.models import Copy, Delivery
from casino.reports import actions as reports
from casino.reports.kinds import KINDS
from casino.reports.layout import TOTAL_LABELS, Fold, Type
from casino.reports.models import Report

MOST_ATTACHED = 7_000_000
"""Bytes in one mail. Encoded, they stay under the 10 MB at which many servers stop."""


class Part(NamedTuple):
    report: Report
    file: bytes | None
    why_not: str = ""

    @property
    def title(self) -> str:
        return str(KINDS[self.report.kind].title)

    @property
    def link(self) -> str:
        return letters.link(admin_url("reports.report", "change", self.report.pk))

    @property
    def totals(self) -> dict[str, str]:
        """Only the money. The counts are left to the file."""
        sums = self.report.totals.get(TOTAL_LABELS[False], {})
        return {
            column.total_heading or column.heading: money.display(sums[column.name])
            for column in KINDS[self.report.kind].columns
            if column.type is Type.AMOUNT and column.fold is not Fold.SPOTS and column.name in sums
        }

    @property
    def line(self) -> str:
        if self.why_not:
            return f"{self.title}: a link, because {self.why_not}"
        return f"{self.title}: attached as {self.report.download_name}"


def write(mail: OutgoingMail) -> EmailMessage:
    copy = Copy.objects.select_related("delivery__schedule").get(mail=mail)
    delivery = copy.delivery
    if why := _withheld(copy, mail):
        raise outbox.Withheld(why)
    with translation.override(settings.LANGUAGE_CODE):
        parts, seal = _parts(delivery, mail), seals.of(delivery.last_day)
        message = letters.write(
            mail.recipient,
            "admin/mail/delivery",
            copy=copy,
            delivery=delivery,
            parts=parts,
            seal=seal,
            is_whole=all(part.report.status == Report.Status.DONE for part in parts),
        )
    for part in parts:
        if part.file is not None:
            # As plain bytes: a text part's line ends and byte order mark might be changed on the way.
            kind = reports.CONTENT_TYPES[part.report.format]
            kind = "application/octet-stream" if kind.startswith("text/") else kind
            message.attach(part.report.download_name, part.file, kind)
    if seal and not _why_no_files(delivery, mail, is_seal=True):
        message.attach(seal.file_name, seal.file, "application/json")
    copy.address = mail.recipient.email
    copy.contents = [*(part.line for part in parts), f"Seal: {seal.hash}" if seal else "No seal"]
    copy.save(update_fields=["address", "contents"])
    return message


def _withheld(copy: Copy, mail: OutgoingMail) -> str:
    delivery = copy.delivery
    if delivery.status == Delivery.Status.DISMISSED:
        return "Delivery dismissed"
    if not (copy.asked_by_id or delivery.schedule.recipients.contains(mail.recipient)):
        return "Taken off the schedule"
    return recipients.barred(mail.recipient, deliveries.kinds_of(delivery))


def _why_no_files(delivery: Delivery, mail: OutgoingMail, *, is_seal: bool = False) -> str:
    if not outbox.has_server():
        return "no mail server is set"
    if mail.values.get(outbox.WITHOUT_FILES):
        return "the mail server did not take the files"
    return "this schedule sends only links" if delivery.schedule.links_only and not is_seal else ""


def _parts(delivery: Delivery, mail: OutgoingMail) -> list[Part]:
    parts, room = [], MOST_ATTACHED
    for report in sorted(delivery.reports.all(), key=lambda report: list(KINDS).index(report.kind)):
        if report.status != Report.Status.DONE:
            parts.append(Part(report, None, "it has not been made yet"))
        elif why := _why_no_files(delivery, mail):
            parts.append(Part(report, None, why))
        else:
            parts.append(_fetch(report, room))
            room -= len(parts[-1].file or b"")
    return parts


def _fetch(report: Report, room: int) -> Part:
    """Any other error, as from a storage that is down, makes the outbox try again later."""
    storage, name = report.file.storage, str(report.file.name)
    try:
        if storage.size(name) > room:
            return Part(report, None, "it is too large for this mail")
        with storage.open(name) as file:
            return Part(report, file.read())
    except FileNotFoundError:
        return Part(report, None, "the machine that sent the mail could not find the file")
