"""Following the books, to learn whom to examine. Each step reads only what is new, and commits with its mark."""

from collections import defaultdict
from datetime import date

from django.db.models import F, Q
from django.forms import model_to_dict

from accounts.calendar.days import ONE_DAY
from accounts.core.actions import action
from accounts.core.sql import ids
from accounts.models import CashMovement
from baccarat.models import Bet, Round, Session
from baccarat.models.corrections import Correction
from baccarat.models.rounds import IN_PLAY
from casino.risk import lease, looks, raising
from casino.risk.detectors import movements, opposite_betting, plays
from casino.risk.detectors.plays import Mark, Play
from casino.risk.models import Look, Progress, Tally, Thresholds

BETS_IN_A_STEP = 3000
BETS_AT_FIRST = 6000
TRAILS = "trails"


@action
def begin(progress: Progress, today: date, last_safe_round: int, last_safe_movement: int) -> None:
    """Start near the present, so that a long history cannot delay today's alerts. The past waits in the queue."""
    latest = (
        Bet.objects.filter(round__lte=last_safe_round)
        .order_by("-round_id")
        .values_list("round_id", flat=True)
    )
    start = next(iter(latest[BETS_AT_FIRST : BETS_AT_FIRST + 1]), 0)
    lease.renew(
        progress, last_round=start, left_out=_in_play(start), last_movement=last_safe_movement, thresholds={}
    )
    Tally.objects.all().delete()
    paid_lately = movements.counted().filter(requested_day__gte=today - ONE_DAY)
    looks.ask(Look.Topic.MONEY, paid_lately.values_list("wallet", flat=True).distinct())


@action
def follow_thresholds(progress: Progress, limits: Thresholds, since: date) -> None:
    """New thresholds apply to the recent past too."""
    values = model_to_dict(limits)
    if values == progress.thresholds:
        return
    lease.renew(progress, thresholds=values)
    paid = movements.counted().filter(requested_day__gte=since).values_list("wallet", flat=True).distinct()
    looks.ask(Look.Topic.MONEY, paid, can_wait=True)
    played = (
        Session.objects.filter(gaming_day__gte=since, is_test=False)
        .values_list("player", flat=True)
        .distinct()
    )
    for topic in looks.PLAY_DETECTORS:
        looks.ask(topic, played, can_wait=True)


def follow_movements(progress: Progress) -> None:
    """While a long transaction holds the mark back, later movements are still examined, and again next time."""
    last_safe = ids.last_safe(CashMovement)
    _ask_about_movements(progress, max(last_safe or 0, progress.last_movement))


@action
def _ask_about_movements(progress: Progress, last_safe: int) -> None:
    new = movements.counted().filter(pk__gt=progress.last_movement)
    lease.renew(progress, last_movement=last_safe)
    looks.ask(Look.Topic.MONEY, new.values_list("wallet", flat=True).distinct())


@action
def follow_changes(progress: Progress, today: date) -> None:
    """Voids, corrections, and withdrawals paid on a later day. They are few, so each is remembered by name."""
    since = min(progress.day or today, today) - ONE_DAY
    voids = Round.objects.filter(voided_day__gte=since, settled_day__isnull=False).values_list(
        "pk", flat=True
    )
    corrections = Correction.objects.filter(gaming_day__gte=since).values_list("pk", "round")
    late = movements.counted().filter(
        Q(decided_day__gte=since) | Q(decided_day=None), desk_day__gte=since, desk_day__gt=F("requested_day")
    )
    rounds = {f"void {pk}": pk for pk in voids} | {f"correction {pk}": round for pk, round in corrections}
    wallets = {f"payment {pk}": wallet for pk, wallet in late.values_list("pk", "wallet")}
    seen = set(progress.changes)
    lease.renew(progress, day=today, changes=[*rounds, *wallets])
    looks.ask(Look.Topic.MONEY, (wallet for name, wallet in wallets.items() if name not in seen))
    changed = Bet.objects.filter(
        round__in=[pk for name, pk in rounds.items() if name not in seen], is_test=False
    )
    looks.ask(Look.Topic.WINS, changed.values_list("player", flat=True), can_wait=True)


def follow_play(progress: Progress, last_safe_round: int, limits: Thresholds, since: date) -> bool:
    """Screen the next rounds. Returns whether that reached the present."""
    before = Mark(progress.last_round or 0, progress.left_out)
    ahead = (
        Bet.objects.filter(round__gt=before.last_round)
        .order_by("round_id")
        .values_list("round_id", flat=True)
    )
    far_enough = next(iter(ahead[BETS_IN_A_STEP : BETS_IN_A_STEP + 1]), last_safe_round)
    last_round = max(before.last_round, min(far_enough, last_safe_round))
    after = Mark(last_round, _in_play(last_round))
    new = [play for play in plays.between(before, after) if play.day >= since]
    by_player: dict[int, list[Play]] = defaultdict(list)
    for play in new:
        by_player[play.player].append(play)
    stored = Tally.objects.in_bulk(by_player)
    tallies = {player: stored.get(player) or Tally(player_id=player) for player in by_player}
    suspects = {
        topic: [
            player
            for player, tally in tallies.items()
            if detector.screen(tally.figures.setdefault(topic, {}), by_player[player], limits)
        ]
        for topic, detector in looks.PLAY_DETECTORS.items()
    }
    trails = {player: tally.figures.setdefault(TRAILS, {}) for player, tally in tallies.items()}
    for pair, meeting in opposite_betting.screen(trails, new, limits).items():
        lease.renew(progress)
        if finding := opposite_betting.examine(pair, meeting, limits, since):
            raising.report(finding)
    _store(progress, after, list(tallies.values()), suspects)
    return last_round >= last_safe_round


def _in_play(last_round: int) -> list[int]:
    return sorted(pk for pk in Round.objects.filter(IN_PLAY).values_list("pk", flat=True) if pk <= last_round)


@action
def _store(progress: Progress, mark: Mark, tallies: list[Tally], suspects: dict[str, list[int]]) -> None:
    lease.renew(progress, last_round=mark.last_round, left_out=mark.left_out)
    Tally.objects.bulk_create(
        tallies, 500, update_conflicts=True, update_fields=["figures"], unique_fields=["player"]
    )
    for topic, players in suspects.items():
        looks.ask(topic, players)
