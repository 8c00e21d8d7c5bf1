"""The boards' text. They are drawn after every round, so it is translated once for each language."""

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from baccarat.display import bilingual, patterns


@bilingual.cached
def spoken() -> dict[str, SafeString]:
    """In the page's own language, escaped."""
    return {key: escape(text) for key, text in _translated().items()}


@bilingual.cached
def written() -> dict[str, SafeString]:
    """With a scoreboard's second language too."""
    versions = bilingual.each(_translated)
    return {key: bilingual.joined(*(words[key] for words in versions)) for key in versions[0]}


def _translated() -> dict[str, str]:
    return {
        "banker": pgettext("game", "Banker"),
        "player": pgettext("game", "Player"),
        "tie": pgettext("game", "Tie"),
        "short_banker": pgettext("bead", "B"),
        "short_player": pgettext("bead", "P"),
        "short_tie": pgettext("bead", "T"),
        "banker_pairs": _("Banker pairs"),
        "player_pairs": _("Player pairs"),
        "naturals": _("Naturals"),
        "rounds": pgettext("count", "Rounds"),
        "bead_plate": _("Bead Plate"),
        "main": _("Main Road"),
        "big_eye": _("Big Eye Road"),
        "small": _("Small Road"),
        "cockroach": _("Cockroach Road"),
        "short_big_eye": pgettext("road", "Big Eye"),
        "short_small": pgettext("road", "Small"),
        "short_cockroach": pgettext("road", "Cockroach"),
        "history": pgettext("board", "History"),
        "newest_first": _("newest first"),
        "finished": _("the finished shoe"),
        "next_marks": _("Next marks"),
        "next_if": _("Next if"),
        "ask_banker": _("Ask Banker"),
        "ask_player": _("Ask Player"),
        "red": pgettext("mark", "red"),
        "blue": pgettext("mark", "blue"),
        "none": pgettext("mark", "none"),
        "note": str(patterns.NOTE),
        "short_note": _("Predicts nothing"),
        "comma": pgettext("between the marks of a road", ", "),
        "semicolon": pgettext("between the rounds of a history", "; "),
        "ends": _("{board}: ends {marks}"),
        "empty": _("{board}: no marks yet"),
        "totals": _("Player {player}, Banker {banker}"),
        "history_of": _("History, newest first: {rounds}"),
        "answer": _(
            "If {side} wins next: Big Eye Road {big_eye}, Small Road {small}, Cockroach Road {cockroach}."
        ),
    }
