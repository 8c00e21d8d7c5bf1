"""Staff set tables up. Every change is audited, and a change of terms makes a new rule version."""

import unicodedata
from fractions import Fraction

from django.db import connection

from accounts import audit
from accounts.calendar import days
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat.betting import combinations
from baccarat.engine.odds import percent
from baccarat.engine.spots import SPOTS
from baccarat.models import FormerSlug, RuleSet, Table
from baccarat.rounds import lifecycle
from baccarat.tables import chip_sizes, video
from baccarat.terms import Terms

LOW_RTP = Fraction(3, 4)
MAX_ODDS = 10_000
SETTINGS = (
    "name",
    "names",
    "slug",
    "state",
    "betting_seconds",
    "countdown",
    "differential",
    "squeeze",
    "squeeze_seconds",
    "chips",
    "video_url",
    "tier",
    "no_opposite_bets",
    "main_bet_required",
)
_WRONG_MODE: dict[str, str] = {
    Table.Mode.PRIVATE: "That cannot be done at a private table.",
    Table.Mode.SHARED: "That cannot be done at a shared table.",
    Table.Mode.DEALER: "That cannot be done at a dealer table.",
}


def require_mode(table: Table, *modes: Table.Mode) -> None:
    if table.mode not in modes:
        raise Refusal(Code.WRONG_MODE, _WRONG_MODE[table.mode])


def check_terms(mode: str, terms: Terms, *, low_rtp_confirmed: bool = False) -> None:
    """Refusals name the spot at fault in `field`."""
    if mode == Table.Mode.DEALER and terms.plan.reshuffle:
        raise Refusal(Code.INVALID, "A dealer deals a real shoe down.", field="reshuffle")
    for spot, rtp in terms.rtp.items():
        name, (minimum, maximum) = SPOTS[spot].name, terms.limits[spot]
        if not 0 < minimum <= maximum <= money.MAX_AMOUNT:
            detail = "{spot} needs a minimum above zero and no higher than its maximum."
            raise Refusal(Code.INVALID, detail, field=spot, spot=name)
        if max(terms.rules.odds[spot].values()) > MAX_ODDS:
            detail = "{spot} cannot pay more than {most} to 1."
            raise Refusal(Code.INVALID, detail, field=spot, spot=name, most=MAX_ODDS)
        if rtp >= 1:
            detail = "{spot} would return {rtp}%. RTP must be below 100%."
            raise Refusal(Code.INVALID, detail, field=spot, spot=name, rtp=percent(rtp))
        if rtp < LOW_RTP and not low_rtp_confirmed:
            detail = "{spot} would return only {rtp}%. Confirm that an RTP below 75% is meant."
            raise Refusal(Code.INVALID, detail, field=spot, spot=name, rtp=percent(rtp))


def _check_settings(table: Table, stored: Table | None, terms: Terms) -> None:
    if table.mode != Table.Mode.DEALER and table.countdown:
        raise Refusal(Code.INVALID, "Only a dealer table has this countdown.", field="countdown")
    if table.mode != Table.Mode.DEALER and table.video_url:
        raise Refusal(Code.INVALID, "Only a dealer table has video.", field="video_url")
    if table.video_url and not (stored and stored.video_url == table.video_url):
        video.check_address(table.video_url)
    if table.main_bet_required and not combinations.has_main_bet(terms.limits):
        detail = "This table offers no main bet, so it would take no bets at all."
        raise Refusal(Code.INVALID, detail, field="main_bet_required")
    if table.chips:
        chip_sizes.check(table.chips, terms.limits)


def check_name(name: str, table_id: int | None, language: str = "") -> None:
    """Staff and players tell tables apart by name. Tables that already share one may keep it.

    With a `language`, this compares the names that its readers see.
    """
    names = {
        pk: _name_key(local.get(language) or plain)
        for pk, plain, local in Table.objects.values_list("pk", "name", "names")
    }
    if _name_key(name) in names.values() and (table_id is None or names[table_id] != _name_key(name)):
        raise Refusal(Code.INVALID, "Another table has that name.", field=name_field(language))


def name_field(language: str) -> str:
    """What forms and the audit log call a table's name in that language."""
    return f"name_{language.replace('-', '_')}" if language else "name"


def _name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def least_differential(terms: Terms) -> int:
    """The lowest usable differential. A lower one would refuse even a minimum bet as a round's first."""
    return max(
        (terms.limits[side].minimum for side in ("player", "banker") if side in terms.limits), default=0
    )


@action
def configure(
    manager: User, table: Table, terms: Terms, *, reason: str = "", low_rtp_confirmed: bool = False
) -> Table:
    """Store a new or edited table with these terms."""
    rights.require(manager, "baccarat.change_table" if table.pk else "baccarat.add_table")
    check_terms(table.mode, terms, low_rtp_confirmed=low_rtp_confirmed)
    stored = lifecycle.lock(table.pk) if table.pk else None
    _check_settings(table, stored, terms)
    _claim_slug(table, stored)
    moment = enter_to_change(stored) if stored else days.enter()
    if stored is None:
        table.save()
    else:
        table.rules_id = stored.rules_id
    if stored is None or stored.rule_set.terms != terms:
        table.rules = RuleSet.objects.create(
            table=table,
            version=stored.rule_set.version + 1 if stored else 1,
            created_at=moment.now,
            created_by=manager,
            **RuleSet.columns(terms),
        )
    table.save(update_fields=[*SETTINGS, "rules"])
    before, after = _summary(stored) if stored else {}, _summary(table)
    if before != after:
        audit.record(manager, "table_changed" if stored else "table_created", table, reason, before, after)
    lifecycle.follow_settings(table.pk)
    return table


def enter_to_change(table: Table) -> days.Moment:
    """Pass the day gate, so that no bet on the table's old settings can commit after this transaction.

    Bets at a private table do not take its lock. They read it after the gate, so this waits to pass the gate alone.
    """
    return days.enter_alone() if table.is_private else days.enter()


def lock_names() -> None:
    """Tables are named one at a time. This lock comes after the table's own, and before the day gate."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('table names'), 0)")


def _claim_slug(table: Table, stored: Table | None) -> None:
    """Open pages, bookmarks and programs still use the slug that a table gives up, so it is kept."""
    if stored and stored.slug == table.slug:
        return
    lock_names()
    if former := FormerSlug.objects.filter(slug=table.slug).select_related("table").first():
        if former.table_id != table.pk:
            detail = "That was the address of {table}, and still leads there. Choose another."
            raise Refusal(Code.INVALID, detail, field="slug", table=former.table)
        former.delete()
    if stored:
        FormerSlug.objects.update_or_create(slug=stored.slug, defaults={"table": stored})


def _summary(table: Table) -> dict[str, object]:
    settings = {name: getattr(table, name) for name in ("mode", *SETTINGS)}
    settings |= {name_field(language): name for language, name in settings.pop("names").items()}
    settings["chips"] = ", ".join(map(money.to_text, table.chips)) or "from the limits"  # not translated
    settings["tier"] = str(table.tier or "")
    if table.differential is not None:
        settings["differential"] = money.to_text(table.differential)
    return settings | {"rules_version": table.rule_set.version} | table.rule_set.terms.summary()
