"""What a second person sees before deciding: the subject, the players and what approving will change."""

from collections.abc import Callable
from typing import Any, NamedTuple

from accounts import cashier
from accounts.admin.common.columns import Amount, Link, Time
from accounts.cashier import references, totals
from accounts.core import money
from accounts.identity import players
from accounts.models import CashMovement, User, Wallet
from accounts.protection import breaks

Kind = CashMovement.Kind


class Affected(NamedTuple):
    wallet: Wallet
    change: int
    bets: str = ""

    @property
    def balance_after(self) -> int:
        return self.wallet.balance + self.change

    @property
    def cautions(self) -> list[str]:
        return cautions(self.wallet)


class Review(NamedTuple):
    facts: list[tuple[str, Any]]
    effect: str
    affected: list[Affected]
    title: str = "What approving will change"


def cautions(wallet: Wallet) -> list[str]:
    """All that staff should know before they move this player's money."""
    found = [
        wallet.is_test and "This is a test player: take and pay no real money.",
        not wallet.player.is_active and "This player cannot sign in.",
        wallet.blocked_reason and f"Betting is blocked: {wallet.blocked_reason}",
        (current := breaks.current(wallet)) and f"{current}: take no deposit.",
    ]
    return [each for each in found if each]


def reuse_warning(cash: CashMovement) -> str:
    other = references.shared_with(cash).first()
    return f"The reference {cash.reference} was also used for {other} of {other.wallet}." if other else ""


def _of_cash(user: User, cash_id: int) -> Review:
    cash = CashMovement.objects.select_related("wallet__player").get(pk=cash_id)
    amount = money.display(abs(cash.amount))
    if cash.kind == Kind.WITHDRAWAL:
        change = 0
        effect = f"The {amount} held apart from the balance is booked as paid. A cashier then hands it over."
    else:
        change = cash.amount
        effect = f"{amount} is {'paid into' if change > 0 else 'taken from'} the wallet of {cash.wallet}."
    facts = [
        ("movement", Link("accounts.cashmovement", "pk", "movement", str).seen_by(user)(cash)),
        ("amount", Amount("amount")(cash)),
        ("reference", cash.reference),
        ("requested", Time("requested_at")(cash)),
    ]
    if cash.tender:
        facts.append(("tender", cash.get_tender_display()))
    if cash.desk_day and cash.kind != Kind.ADJUSTMENT:
        total = totals.of(cash.wallet, cash.kind, cash.desk_day).amount
        facts.append((f"total {'in' if change else 'out'} on {cash.desk_day}", money.display(total)))
    if change and cashier.is_notes(cash.tender, cash.is_test):
        effect += " The cash is already at the desk. If you decline, a cashier hands it back."
    return Review(facts, f"{effect} {reuse_warning(cash)}".strip(), [Affected(cash.wallet, change)])


def _of_test_player(user: User, player_id: int) -> Review:
    wallet = Wallet.objects.select_related("player").get(pk=player_id)
    effect = f"{wallet} becomes a test player. From then on their money and play stay out of revenue."
    return Review([], effect, [Affected(wallet, 0)])


BY_KIND: dict[str, Callable[[User, int], Review]] = {
    cashier.APPROVAL_KIND: _of_cash,
    players.APPROVAL_KIND: _of_test_player,
}
"""Each takes the reader and the id of the approval's subject. An app that registers a kind adds its review here."""
LEFT_TO_A_JOB: dict[str, str] = {}
"""The kinds that approving only starts, each with a sentence that says where to follow it."""
