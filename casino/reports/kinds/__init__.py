"""One module for each kind of report."""

from casino.reports.kinds import exceptions, liability, revenue, sessions, tables, wallets

KINDS = {
    module.KIND.name: module.KIND for module in [sessions, tables, wallets, liability, exceptions, revenue]
}
DAILY_KINDS = [name for name, kind in KINDS.items() if kind.daily]
