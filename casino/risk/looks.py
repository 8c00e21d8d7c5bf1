"""The queue of players to examine, and the examinations. These read the books afresh, whatever prompted them."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from accounts.core.actions import action
from casino.risk import lease, raising
from casino.risk.detectors import (
    advantage_play,
    cash_total,
    minimal_play,
    movements,
    structuring,
    unusual_win,
)
from casino.risk.detectors.plays import Mark
from casino.risk.models import Look, Progress, Tally, Thresholds

MONEY_DETECTORS = (cash_total.examine, structuring.examine, minimal_play.examine)
PLAY_DETECTORS: dict[str, Any] = {Look.Topic.WINS: unusual_win, Look.Topic.SIDE_BETS: advantage_play}


def ask(topic: str, players: Iterable[int], *, can_wait: bool = False) -> None:
    asked = [Look(player_id=player, topic=topic, can_wait=can_wait) for player in sorted(set(players))]
    if can_wait:
        Look.objects.bulk_create(asked, 5000, ignore_conflicts=True)
    else:
        hurry = ["can_wait"]
        Look.objects.bulk_create(
            asked, 5000, update_conflicts=True, update_fields=hurry, unique_fields=["player", "topic"]
        )


def next_in_turn(*, topic: str | None = None, can_wait: bool = False) -> Look | None:
    waiting = Look.objects.filter(can_wait=can_wait).order_by("pk")
    return (waiting.filter(topic=topic) if topic else waiting).first()


def take(look: Look, progress: Progress, limits: Thresholds, since: date) -> None:
    player, state = look.player_id, None
    if look.topic == Look.Topic.MONEY:
        lead_up = timedelta(days=max(limits.structuring_days, limits.minimal_play_days))
        recent = movements.of_player(player, since - lead_up)
        findings = [examine(player, recent, limits, since) for examine in MONEY_DETECTORS]
    else:
        mark = Mark(progress.last_round or 0, progress.left_out)
        finding, state = PLAY_DETECTORS[look.topic].examine(player, mark, limits, since)
        findings = [finding]
    for each in filter(None, findings):
        raising.report(each)
    _finish(look, progress, state)


@action
def put_off(look: Look, progress: Progress) -> None:
    """Send it to the back of the queue."""
    _finish(look, progress, None)
    ask(look.topic, [look.player_id], can_wait=True)


@action
def _finish(look: Look, progress: Progress, state: dict[str, Any] | None) -> None:
    lease.renew(progress)
    Look.objects.filter(pk=look.pk).delete()
    if state is not None:
        tally = Tally.objects.get_or_create(player_id=look.player_id)[0]
        tally.figures[look.topic] = state
        tally.save()
