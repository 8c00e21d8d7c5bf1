"""The look and menu of the back office."""

from typing import Any

from django.templatetags.static import static
from django.urls import reverse

# Each entry is a model's label, its title and a Material Symbols icon.
_MENU = {
    "Floor": [
        ("baccarat.table", "Tables", "table_restaurant"),
        ("accounts.approval", "Approvals", "approval"),
        ("baccarat.ruleset", "Rule versions", "gavel"),
    ],
    "Play": [
        ("baccarat.session", "Sessions", "schedule"),
        ("baccarat.shoe", "Shoes", "style"),
        ("baccarat.round", "Rounds", "playing_cards"),
        ("baccarat.bet", "Bets", "poker_chip"),
    ],
    "Money": [
        ("accounts.wallet", "Wallets", "account_balance_wallet"),
        ("cash_queue", "Cashier's queue", "point_of_sale"),
        ("accounts.drawer", "Drawers", "inbox"),
        ("accounts.cashmovement", "Cash movements", "payments"),
        ("accounts.entry", "Entries", "receipt_long"),
        ("reports.report", "Reports", "summarize"),
        ("accounts.house", "House settings", "tune"),
    ],
    "Books": [
        ("accounts.closedday", "Closed days", "event_available"),
        ("accounts.reconciliation", "Reconciliations", "balance"),
        ("accounts.auditevent", "Audit log", "history"),
    ],
    "People": [("accounts.user", "Users", "group")],
    "Site": [("accounts.brand", "Branding", "palette")],
}
# Lightness and chroma of each shade of the felt's green.
_GREEN = {
    50: "97% .02",
    100: "94% .04",
    200: "89% .08",
    300: "82% .11",
    400: "74% .13",
    500: "62% .13",
    600: "50% .11",
    700: "44% .10",
    800: "37% .08",
    900: "31% .06",
    950: "23% .05",
}


def _navigation(request: Any) -> list[dict[str, Any]]:
    """Only the lists that this user may open, and no empty groups."""
    from django.contrib import admin

    links = {
        model["model"]._meta.label_lower: model["admin_url"]
        for app in admin.site.get_app_list(request)
        for model in app["models"]
        if model["admin_url"]
    }
    if "accounts.cashmovement" in links:
        links["cash_queue"] = reverse("admin:accounts_cashmovement_queue")
    groups = {
        group: [
            {"title": title, "icon": icon, "link": links[label]}
            for label, title, icon in entries
            if label in links
        ]
        for group, entries in _MENU.items()
    }
    return [{"title": group, "items": items} for group, items in groups.items() if items]


UNFOLD = {
    "SITE_TITLE": "accounts.admin.branding.site_title",
    "SITE_HEADER": "accounts.admin.branding.site_header",
    "SITE_SUBHEADER": "Back office",
    "SITE_SYMBOL": "playing_cards",
    "DASHBOARD_CALLBACK": "casino.dashboard.views.index_context",
    "SHOW_HISTORY": False,
    "COLORS": {"primary": {str(shade): f"oklch({tone} 160)" for shade, tone in _GREEN.items()}},
    "SCRIPTS": [lambda request: static("js/forms.js"), lambda request: static("js/polling.js")],
    "STYLES": [
        lambda request: static("admin-extra/office.css"),
        lambda request: static("admin-extra/books.css"),
        lambda request: static("admin-extra/cash.css"),
        lambda request: static("admin-extra/table-form.css"),
    ],
    "SIDEBAR": {"navigation": _navigation},
}
