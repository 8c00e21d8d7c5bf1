"""What is happening at each table now."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import CharField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast

from accounts.models import AuditEvent, User
from baccarat.betting import exposure
from baccarat.models import Bet, Round, Session, Shoe, SignOn, Table
from baccarat.models.rounds import IN_PLAY, UNDECIDED
from baccarat.models.sessions import IDLE_LIMIT
from baccarat.models.tables import why_no_bets
from baccarat.staffing import sign_ons
from casino.dashboard.takings import Sums

RUNNER_GRACE = timedelta(seconds=10)
DEALER_GRACE = timedelta(minutes=10)


@dataclass
class TableStatus:
    table: Table
    why_no_bets: str
    stop_reason: str
    round: Round | None
    shoe: Shoe | None
    players: set[int]
    bets: list[tuple[str, int]] = field(default_factory=list)
    first_bet_at: datetime | None = None
    sign_on: SignOn | None = None
    dealing: User | None = None
    """Who took charge of the latest round, if that was lately and they are not the one signed on."""
    today: Sums = field(default_factory=Sums)
    yesterday: Sums = field(default_factory=Sums)
    month: Sums = field(default_factory=Sums)
    """Unlike the two days, this is net of `corrections`, so that it agrees with the month's reports."""
    corrections: Sums = field(default_factory=Sums)

    @property
    def state(self) -> str:
        """A table's own pause is shown even while all gaming is stopped, because it outlasts that stop."""
        if self.why_no_bets and self.table.state == Table.State.OPEN:
            return self.why_no_bets
        return self.table.state

    @property
    def activity(self) -> str:
        if self.round is None:
            if self.why_no_bets:
                return "Taking no bets"
            if self.table.is_private:
                return "Each player has a shoe"
            return "Between rounds" if self.shoe else "Waiting for a shoe"
        if self.why_no_bets:
            return "Finishing"
        if self.round.status == Round.Status.CLOSED:
            return "Dealing"
        return "Betting" if self.first_bet_at or self.round.due_at else "Waiting for bets"

    @property
    def staked(self) -> int:
        return sum(stake for _, stake in self.bets)

    @property
    def worst_case(self) -> int:
        return exposure.worst_case(self.round.rules_id, self.bets) if self.round else 0

    def is_overdue(self, now: datetime) -> bool:
        if self.round and self.round.due_at:
            return now > self.round.due_at + RUNNER_GRACE
        return self.first_bet_at is not None and now > self.first_bet_at + DEALER_GRACE


def live_sessions(now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(ended_at=None, last_played_at__gt=now - IDLE_LIMIT)


def statuses(now: datetime, *, all_stopped: bool) -> list[TableStatus]:
    rounds = {round.table_id: round for round in Round.objects.filter(IN_PLAY)}
    shoes = {shoe.table_id: shoe for shoe in Shoe.objects.filter(ended_at=None, player=None)}
    seated = defaultdict(set)
    for table_id, player_id in live_sessions(now).values_list("table", "player"):
        seated[table_id].add(player_id)
    last_change = AuditEvent.objects.filter(
        subject_type="baccarat.table", subject_id=Cast(OuterRef("pk"), CharField()), after__has_key="state"
    ).order_by("-at", "-pk")
    found = {
        table.pk: TableStatus(
            table,
            why_no_bets(table.state, all_stopped=all_stopped),
            table.last_reason or "",
            rounds.get(table.pk),
            shoes.get(table.pk),
            seated[table.pk],
        )
        for table in Table.objects.annotate(last_reason=Subquery(last_change.values("reason")[:1]))
    }
    _add_dealers(found, now)
    at_round = {round.pk: found[table_id] for table_id, round in rounds.items()}
    bets = Bet.objects.filter(UNDECIDED, round__in=list(at_round)).order_by("placed_at")
    for round_id, player_id, spot, stake, at, is_test in bets.values_list(
        "round", "player", "spot", "stake", "placed_at", "is_test"
    ):
        status = at_round[round_id]
        status.players.add(player_id)
        if not is_test:
            status.bets.append((spot, stake))
        status.first_bet_at = status.first_bet_at or at
    return [each for each in found.values() if each.round or each.table.state != Table.State.CLOSED]


def _add_dealers(found: dict[int, TableStatus], now: datetime) -> None:
    for each in sign_ons.current():
        found[each.table_id].sign_on = each
    last_dealt = Round.objects.filter(shoe=OuterRef("pk"), position__isnull=False).order_by("-position")
    shoes = Shoe.objects.filter(ended_at=None, player=None, table__mode=Table.Mode.DEALER)
    ids = [*shoes.values_list(Subquery(last_dealt.values("pk")[:1]), flat=True)]
    latest = Round.objects.filter(Q(pk__in=ids) | IN_PLAY, dealer__isnull=False)
    for round in latest.select_related("dealer").order_by("pk"):
        status, dealt_at = found[round.table_id], round.settled_at or round.voided_at or now
        spell = status.sign_on
        is_covered = spell and (spell.dealer_id == round.dealer_id or spell.started_at > dealt_at)
        status.dealing = None if is_covered or now > dealt_at + DEALER_GRACE else round.dealer
