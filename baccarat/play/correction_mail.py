"""Telling players by mail that a round of theirs was corrected, since they may have left long before."""

from collections.abc import Collection

from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

from accounts.branding import brand
from accounts.core.wording import say
from accounts.mail import outbox
from accounts.models import OutgoingMail, User
from baccarat.engine import commentary
from baccarat.models import Correction
from baccarat.records import wallet_news

KIND = "round_corrected"


def queue(correction: Correction, player_ids: Collection[int]) -> None:
    outbox.queue(KIND, User.objects.filter(pk__in=player_ids).exclude(email=""), correction=correction.pk)


def write(mail: OutgoingMail) -> EmailMessage:
    correction = Correction.objects.select_related("round__table").get(pk=mail.values["correction"])
    round, player = correction.round, mail.recipient
    # Money from before a change between test and real never reaches the balance.
    own = correction.bets.filter(bet__player=player, bet__is_test=player.wallet.is_test)
    lines = [
        wallet_news.of_correction(round, sum(row.difference for row in own)),
        _("Reason: {reason}").format(reason=correction.reason),
        _("Before the correction: {verdict}").format(verdict=_verdict(correction.previous_cards)),
        _("With the right cards: {verdict}").format(verdict=_verdict(correction.cards)),
        _("Your game history shows both sets of cards."),
    ]
    subject = _("{house}: round {round} was corrected").format(house=brand.current().name, round=round.pk)
    return EmailMessage(subject, "\n\n".join(lines), to=[player.email])


def _verdict(cards: str) -> str:
    return say(commentary.verdict(cards.split()))
