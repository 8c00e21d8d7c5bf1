"""What the second person sees of an import."""

from heapq import nlargest

from accounts.admin.common.columns import NOTHING, Amount, Link
from accounts.admin.imports.forms import upload_of
from accounts.admin.reviews import Review
from accounts.core import money
from accounts.imports import drafts
from accounts.imports.reading.results import Reading
from accounts.models import PlayerImport, User

_LARGEST = 3


def of_import(user: User, import_id: int) -> Review:
    waiting = PlayerImport.objects.get(pk=import_id)
    stored = upload_of(waiting)
    reading = drafts.preview(stored) if stored else Reading()
    largest = nlargest(_LARGEST, reading.players, key=lambda player: player.balance)
    named = [f"{player.username} {money.display(player.balance)}" for player in largest if player.balance]
    facts = [
        ("every row", Link("accounts.playerimport", "pk", "import", str).seen_by(user)(waiting)),
        ("players", f"{waiting.player_count:,}"),
        ("opening balances", Amount("total")(waiting)),
        ("largest", ", ".join(named) or NOTHING),
        ("excluded", f"{waiting.excluded_count:,}"),
        ("invited by mail", "Yes" if waiting.invite else "No"),
    ]
    if reading.errors:
        effect = (
            f"This cannot be approved: {len(reading.errors):,} of its rows now collide with existing accounts. "
            "Decline it, so that a corrected file can be uploaded."
        )
    else:
        effect = (
            f"A job opens all these accounts or none, and posts {money.display(waiting.total)} to them as "
            "adjustments. Compare that total with the closing figure of the system that they come from."
        )
    return Review(facts, effect, [])
