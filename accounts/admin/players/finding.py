"""Searching and filtering the list of players."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import F, Func, Q, QuerySet, Value
from django.http import HttpRequest

from accounts.admin.common.lists import id_among
from accounts.calendar import days
from accounts.core.typed import numerals
from accounts.identity import addresses
from accounts.models import PlayerRecord, Tier, User
from accounts.models.mailboxes import mailbox_of
from accounts.models.people import name_key
from accounts.models.players import name_words


def matches(term: str) -> Iterator[Q]:
    """An address must be whole, or a role that may not read addresses could work one out letter by letter."""
    yield _among(User.objects.filter(username_key__startswith=name_key(term)))
    yield _among(_members(term))
    if "@" in term:
        spellings = [mailbox_of(Value(each)) for each in {term, addresses.normalise(term)}]
        yield _among(User.objects.alias(mailbox=mailbox_of(F("email"))).filter(mailbox__in=spellings))
    elif words := name_words(term):
        yield _among(PlayerRecord.objects.filter(*(Q(name_key__contains=word) for word in words)))


def names_someone(term: str) -> bool:
    return User.objects.named(term) is not None or _members(term).exists()


def _members(term: str) -> QuerySet[PlayerRecord]:
    return PlayerRecord.objects.exclude(member_number="").filter(member_number__iexact=numerals.plain(term))


def _among(rows: QuerySet[Any]) -> Q:
    return id_among(rows.values("pk"))


class _Filter(admin.SimpleListFilter):
    def condition(self, value: str) -> Q:
        raise NotImplementedError

    def has_output(self) -> bool:
        """Django ignores a filter that it does not show, which would list everyone under a tag that is gone."""
        return bool(self.lookup_choices or self.value())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(self.condition(value)) if (value := self.value()) else queryset


class TierFilter(_Filter):
    title = parameter_name = "tier"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(tier.pk), tier.name) for tier in Tier.objects.all()]

    def condition(self, value: str) -> Q:
        return Q(player__record__tier=value) if value in dict(self.lookup_choices) else Q(pk__in=[])


class VerificationFilter(_Filter):
    title = parameter_name = "verification"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [*PlayerRecord.Verification.choices, ("expired", "Document expired")]

    def condition(self, value: str) -> Q:
        found = Q(player__record__verification=value)
        expired = Q(player__record__document_expiry__lt=days.today())
        special: dict[str, Q] = {
            PlayerRecord.Verification.UNVERIFIED: found | Q(player__record=None),
            PlayerRecord.Verification.VERIFIED: found & ~expired,
            "expired": Q(player__record__verification=PlayerRecord.Verification.VERIFIED) & expired,
        }
        return special.get(value, found)


class TagFilter(_Filter):
    title = parameter_name = "tag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(tag, tag) for tag in tags_in_use()]

    def condition(self, value: str) -> Q:
        return Q(player__record__tags__contains=[value])


def tags_in_use() -> list[str]:
    tags = PlayerRecord.objects.exclude(tags=[]).values_list(Func(F("tags"), function="unnest"), flat=True)
    return sorted(map(str, tags.distinct()))
