"""The names of a pack's files. Packs outlive releases, so a name never changes."""

from datetime import date

MANIFEST = "manifest.json"
SIGNATURE = "manifest.sig"
SUMMARY = "summary.html"
SEALS = "seals.jsonl"
ENTRIES = "entries.csv"
PLAYERS = "players.csv"
RULES = "rules.csv"
STAFF = "staff.csv"
RIGHTS = "rights.csv"
RECONCILIATION = "reconciliation.txt"

ENTRY_COLUMNS = (
    "id",
    "gaming_day",
    "at",
    "player",
    "sequence",
    "kind",
    "book",
    "amount",
    "balance_after",
    "bet",
    "correction",
    "cash",
    "reverses",
    "currency",
    "test_player",
)
OPENING_COLUMNS = ("opening_balance", "opening_open_stakes", "opening_held_withdrawals")
PLAYER_COLUMNS = ("id", "player", "test_player", *OPENING_COLUMNS)


def report(kind: str) -> str:
    return f"{kind}.csv"


def records(day: date) -> str:
    return f"records/{day}.jsonl"
