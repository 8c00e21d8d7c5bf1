"""One module for each kind of report."""

from casino.reports.kinds import (
    bets,
    cash,
    exceptions,
    journal,
    liability,
    pack,
    partners,
    revenue,
    sessions,
    tables,
    trial_balance,
    wallets,
)

KINDS = {
    module.KIND.name: module.KIND
    for module in [
        sessions,
        tables,
        wallets,
        liability,
        exceptions,
        revenue,
        journal,
        trial_balance,
        bets,
        cash,
        partners,
        pack,
    ]
}
DAILY_KINDS = [name for name, kind in KINDS.items() if kind.daily]
