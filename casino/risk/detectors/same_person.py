"""Accounts that share a document, or a name and birth date. The evidence names the field, never its value."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from django.db import connection
from django.db.models import Sum

from accounts.models import Wallet
from casino.risk.detectors.finding import Finding, subject_of
from casino.risk.evidence import MOST_POINTS, chart, figure, series
from casino.risk.models import Evidence, Kind

SHARED = {"document": "an identity document", "name": "a name and birth date"}
_MATCHES = """
    WITH known AS (
        SELECT user_id, document_hash, name_key, date_of_birth
        FROM accounts_playerrecord JOIN accounts_user person ON person.id = user_id
        JOIN accounts_wallet ON player_id = user_id WHERE NOT is_test
    )
    SELECT 'document', array_agg(user_id) FROM known WHERE document_hash <> ''
    GROUP BY document_hash HAVING count(*) > 1
    UNION ALL
    SELECT 'name', array_agg(user_id) FROM known WHERE name_key <> '' AND date_of_birth IS NOT NULL
    GROUP BY name_key, date_of_birth HAVING count(*) > 1
"""
Matches = dict[int, set[str]]
"""For each account of one person, what it shares with another."""


def search(now: datetime) -> Iterator[Finding]:
    """Every record is compared each time, so it does not matter how one came to change."""
    people = _people()
    if not people:
        return
    everyone = [pk for accounts in people for pk in accounts]
    excluded = set(Wallet.objects.filter(pk__in=everyone, break_until__gt=now).values_list("pk", flat=True))
    known = defaultdict(set)
    for subject, basis in Evidence.objects.filter(alert__kind=Kind.SAME_PERSON).values_list(
        "alert__subject", "basis"
    ):
        known[subject].update(basis.get("facts", ()))
    for accounts in sorted(people, key=excluded.isdisjoint):
        facts = [f"{pk} {field}" for pk, fields in accounts.items() for field in sorted(fields)]
        facts += [f"{pk} excluded" for pk in accounts if pk in excluded]
        if not known[subject_of(min(accounts))].issuperset(facts):
            yield _finding(accounts, excluded.intersection(accounts), facts)


def _people() -> list[Matches]:
    """Matches are followed through, so that one person is one case."""
    with connection.cursor() as cursor:
        cursor.execute(_MATCHES)
        groups = cursor.fetchall()
    person_of: dict[int, Matches] = {}
    for field, accounts in groups:
        person: Matches = {}
        for pk in accounts:
            if pk not in person:
                person |= person_of.get(pk, {pk: set()})
            person[pk].add(field)
        person_of |= dict.fromkeys(person, person)
    return [person for pk, person in sorted(person_of.items()) if pk == min(person)]


def _finding(accounts: Matches, excluded: set[int], facts: list[str]) -> Finding:
    shared = " and ".join(SHARED[field] for field in sorted(set().union(*accounts.values())))
    wallets = list(
        Wallet.objects.filter(pk__in=accounts)
        .order_by("pk")
        .values("pk", "player__username")
        .annotate(paid_in=Sum("days__deposited", default=0), staked=Sum("days__staked", default=0))[
            :MOST_POINTS
        ]
    )
    figures = [figure("Accounts", len(accounts)), figure("They share", shared.capitalize(), "text")]
    if excluded:
        names = ", ".join(wallet["player__username"] for wallet in wallets if wallet["pk"] in excluded)
        figures.append(figure("Excluded or on a break", names, "text"))
    return Finding(
        Kind.SAME_PERSON,
        subject_of(min(accounts)),
        sorted(accounts),
        f"{len(accounts)} accounts share {shared}{', and one is excluded or on a break' if excluded else ''}",
        figures,
        chart(
            "Each account so far",
            "Account",
            [wallet["player__username"] for wallet in wallets],
            series("Paid in", "bar", (int(wallet["paid_in"]) for wallet in wallets)),
            series("Staked", "bar", (int(wallet["staked"]) for wallet in wallets)),
        ),
        facts=facts,
        is_urgent=bool(excluded),
    )
