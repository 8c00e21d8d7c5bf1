"""Telling players by mail that a round of theirs was corrected, since they may have left long before."""

from collections.abc import Collection

from django.core.mail import EmailMessage
from django.urls import reverse

from accounts.core.wording import say
from accounts.mail import letters, outbox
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
    return letters.write(
        player,
        "account/email/round_corrected",
        correction=correction,
        news=wallet_news.of_correction(round, sum(row.difference for row in own)),
        before=_verdict(correction.previous_cards),
        after=_verdict(correction.cards),
        link=letters.link(reverse("replay", args=[round.pk])),
    )


def _verdict(cards: str) -> str:
    return say(commentary.verdict(cards.split()))
