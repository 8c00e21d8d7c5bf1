"""What each role may do. An administrator is a superuser; a player needs no permission."""


def _view(app: str, models: str) -> set[str]:
    return {f"{app}.view_{model}" for model in models.split()}


_PLAY = _view("baccarat", "table ruleset shoe round bet session shiftplan signon")
_MONEY = _view("accounts", "wallet entry cashmovement drawer drawerentry house")
_BOOKS = _view("accounts", "closedday reconciliation auditevent playerimport") | {"packs.view_signoff"}
_BOOKS |= _view("partners", "partner transfer")
_REVENUE = _view("revenue", "revenue taxrate")
_DELIVERY = _view("delivery", "schedule delivery")
_SCHEDULING = _DELIVERY | {"delivery.add_schedule", "delivery.change_schedule", "delivery.change_delivery"}
_APPROVING = {"accounts.view_approval", "accounts.change_approval"}
_SUPERVISING_DRAWERS = {"accounts.change_drawer", "accounts.add_drawercount"}
_PLAY_ALERTS = {"risk.view_alert", "risk.note_alert"}
_ALL_ALERTS = (
    _PLAY_ALERTS | _view("risk", "money_alert thresholds") | {"risk.change_alert", "risk.change_thresholds"}
)
_FLOOR = {
    "accounts.change_wallet",
    "accounts.set_switches",
    "baccarat.add_shiftplan",
    "baccarat.change_signon",
    "baccarat.add_table",
    "baccarat.change_table",
    "baccarat.void_round",
    "baccarat.correct_round",
    "baccarat.end_shoe",
}
# Whoever sees a player's page sees their name, member number, tier and verification. These rights show more.
_AT_THE_DESK = {"accounts.view_identity"}
_RECORD = (
    _AT_THE_DESK
    | _view("accounts", "playerrecord playernote tier")
    | {"accounts.change_playerrecord", "accounts.add_playernote", "accounts.close_account"}
)
_HOSTING = {"accounts.add_tier", "accounts.change_tier", "accounts.invite_player"}
_PRIVACY = {"accounts.view_signin", "accounts.export_player", "accounts.erase_player"}

ROLE_PERMISSIONS: dict[str, set[str]] = {
    "dealer": _view("baccarat", "table ruleset shoe round shiftplan") | {"baccarat.deal_round"},
    "cashier": _AT_THE_DESK
    | _MONEY
    | {"accounts.add_cashmovement", "accounts.add_drawer", "accounts.add_drawercount"},
    "manager": _RECORD
    | _HOSTING
    | _PLAY
    | _PLAY_ALERTS
    | _BOOKS
    | _MONEY
    | _APPROVING
    | _SUPERVISING_DRAWERS
    | _FLOOR
    | _REVENUE
    | {"reports.use_revenue_report"},
    "finance": _PLAY
    | _SCHEDULING
    | _REVENUE
    | {"revenue.add_taxrate"}
    | _BOOKS
    | {"accounts.add_reconciliation", "packs.add_signoff", "journal.view_chart", "journal.add_chart"}
    | _MONEY
    | _APPROVING
    | _SUPERVISING_DRAWERS
    | {"reports.view_report", "reports.add_report", "accounts.change_house"},
    "compliance": _RECORD | _PRIVACY | _PLAY | _ALL_ALERTS | _BOOKS | _MONEY | {"accounts.view_approval"},
    "auditor": _PLAY
    | _DELIVERY
    | _REVENUE
    | _BOOKS
    | _MONEY
    | {"reports.view_report", "journal.view_chart", "accounts.view_approval"},
}
