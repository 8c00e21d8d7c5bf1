"""Reading the terms, and a player's acceptance of them."""

from django.conf import settings

from accounts.branding import brand
from accounts.calendar import days
from accounts.core import languages
from accounts.core.refusals import Code, Refusal
from accounts.models import Terms, TermsAcceptance, User

FIELD = "accept_terms"


def numbered(version: int | None) -> Terms | None:
    return Terms.objects.filter(pk=version).first() if version else None


def language_for(terms: Terms, wanted: str) -> str:
    """Failing the reader's language: its other script, then the house's language, then whichever there is."""
    kin = [code for code in languages.names() if code[:2] == wanted[:2]]
    order = [wanted, *kin, settings.CASINO_LANGUAGE, *languages.names(), *terms.texts]
    return next(code for code in order if code in terms.texts)


def require_accepted(ticked: int | None) -> Terms | None:
    """The terms in force, if any. `ticked` is the version that the visitor saw and accepted."""
    version = brand.current().terms_version
    if version and not ticked:
        raise Refusal(Code.INVALID, "To open an account, you must accept the terms.", field=FIELD)
    if version and ticked != version:
        raise Refusal(
            Code.RULES_CHANGED,
            "The terms have changed since you opened this page. Please read them and accept them again.",
            field=FIELD,
        )
    return numbered(version)


def record_acceptance(player: User, terms: Terms, language: str) -> None:
    """Accepting the same version again keeps the first time."""
    facts = {"language": language_for(terms, language), "accepted_at": days.now()}
    TermsAcceptance.objects.get_or_create(player=player, terms=terms, defaults=facts)


def last_accepted(player_id: int) -> TermsAcceptance | None:
    return TermsAcceptance.objects.filter(player=player_id).order_by("terms").last()
