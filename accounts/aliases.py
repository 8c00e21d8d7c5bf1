"""Where this app's released modules are now. Only outside programs use the old paths."""

MOVED: dict[str, list[str]] = {
    "accounts.approvals": ["accounts.controls.approvals"],
    "accounts.batch": ["accounts.core.sql.batch"],
    "accounts.breaks": ["accounts.protection.breaks"],
    "accounts.days": ["accounts.calendar.days"],
    "accounts.limits": ["accounts.protection.limits"],
    "accounts.money": ["accounts.core.money"],
    "accounts.operations": ["accounts.core.actions", "accounts.core.keys.idempotency"],
    "accounts.players": ["accounts.identity.players"],
    "accounts.playtime": ["accounts.protection.playtime"],
    "accounts.refusals": ["accounts.core.refusals"],
    "accounts.signup": ["accounts.identity.signup"],
    "accounts.switches": ["accounts.controls.switches"],
    "accounts.thresholds": ["accounts.cashier.thresholds"],
    "accounts.tokens": ["accounts.identity.tokens"],
    "accounts.two_factor": ["accounts.identity.two_factor"],
    "accounts.users": ["accounts.identity.users"],
}
