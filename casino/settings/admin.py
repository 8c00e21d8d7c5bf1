"""The look and menu of the back office."""

from typing import Any

from django.templatetags.static import static
from django.urls import reverse

# Each entry is a model's label or a key of _PAGES, its title and a Material Symbols icon.
_MENU = {
    "Floor": [
        ("baccarat.table", "Tables", "table_restaurant"),
        ("accounts.approval", "Approvals", "approval"),
        ("baccarat.signon", "Dealer sign-ons", "badge"),
        ("shifts", "Shifts", "calendar_clock"),
        ("baccarat.ruleset", "Rule versions", "gavel"),
    ],
    "Play": [
        ("baccarat.session", "Sessions", "schedule"),
        ("baccarat.shoe", "Shoes", "style"),
        ("baccarat.round", "Rounds", "playing_cards"),
        ("baccarat.bet", "Bets", "poker_chip"),
    ],
    "Money": [
        ("cash_queue", "Cashier's queue", "point_of_sale"),
        ("accounts.drawer", "Drawers", "inbox"),
        ("accounts.cashmovement", "Cash movements", "payments"),
        ("accounts.drawerentry", "Drawer entries", "move_to_inbox"),
        ("accounts.entry", "Entries", "receipt_long"),
    ],
    "Risk": [
        ("risk.alert", "Alerts", "notifications_active"),
        ("alert_thresholds", "Alert thresholds", "rule_settings"),
    ],
    "Books": [
        ("revenue", "Revenue", "monitoring"),
        ("tax_rates", "Gaming tax", "percent"),
        ("reports.report", "Reports", "summarize"),
        ("account_codes", "Account codes", "account_tree"),
        ("delivery.schedule", "Report schedules", "schedule_send"),
        ("delivery.delivery", "Deliveries", "mark_email_read"),
        ("accounts.closedday", "Closed days", "event_available"),
        ("accounts.reconciliation", "Reconciliations", "balance"),
        ("packs.signoff", "Sign-offs", "verified"),
        ("accounts.auditevent", "Audit log", "history"),
    ],
    "People": [
        ("accounts.wallet", "Players", "person_search"),
        ("accounts.tier", "Tiers", "workspace_premium"),
        ("accounts.user", "Users", "group"),
        ("accounts.playerimport", "Imports", "upload_file"),
        ("accounts.outgoingmail", "Outgoing mail", "outgoing_mail"),
    ],
    "Partners": [
        ("partners.partner", "Partners", "handshake"),
        ("partners.transfer", "Transfers", "swap_horiz"),
        ("partner_statements", "Statements", "request_quote"),
        ("partners.webhookdelivery", "Webhooks", "webhook"),
    ],
    "House": [("accounts.house", "House settings", "tune"), ("accounts.brand", "Branding", "palette")],
}
# Pages that are not a model's list, each with its route and the permission that it needs.
_PAGES = {
    "cash_queue": ("admin:accounts_cashmovement_queue", "accounts.view_cashmovement"),
    "revenue": ("revenue:overview", "revenue.view_revenue"),
    "tax_rates": ("revenue:tax", "revenue.view_taxrate"),
    "partner_statements": ("journal:statements", "revenue.view_revenue"),
    "account_codes": ("journal:codes", "journal.view_chart"),
    "shifts": ("dashboard:shifts", "baccarat.view_shiftplan"),
    "alert_thresholds": ("admin:risk_alert_thresholds", "risk.view_thresholds"),
}
# What each role uses most. These move to the top of its menu, under the dashboard.
_LEADS = {
    "dealer": "baccarat.table baccarat.round baccarat.shoe",
    "cashier": "accounts.wallet cash_queue accounts.drawer",
    "manager": "baccarat.table accounts.wallet accounts.approval risk.alert baccarat.round",
    "finance": "revenue reports.report accounts.approval accounts.closedday accounts.reconciliation",
    "auditor": "accounts.auditevent reports.report accounts.closedday accounts.reconciliation",
    "compliance": "risk.alert accounts.wallet accounts.cashmovement accounts.auditevent",
    "admin": "accounts.user accounts.wallet accounts.brand",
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

    if not request.user.is_staff:
        return []
    links = {
        model["model"]._meta.label_lower: model["admin_url"]
        for app in admin.site.get_app_list(request)
        for model in app["models"]
        if model["admin_url"]
    }
    links |= {key: reverse(route) for key, (route, needs) in _PAGES.items() if request.user.has_perm(needs)}
    items = {
        key: {"title": title, "icon": icon, "link": links[key]}
        for entries in _MENU.values()
        for key, title, icon in entries
        if key in links
    }
    # Unfold would mark a list as well as a page whose address lies under it.
    here = [item for item in items.values() if request.path.startswith(item["link"])]
    for item in here:
        item["active"] = len(item["link"]) == max(len(each["link"]) for each in here)
    dashboard = {"title": "Dashboard", "icon": "dashboard", "link": reverse("admin:index")}
    groups = {"": [dashboard, *(items.pop(key) for key in _LEADS[request.user.role].split() if key in items)]}
    groups |= {group: [items[key] for key, *_ in entries if key in items] for group, entries in _MENU.items()}
    return [{"title": group, "items": found} for group, found in groups.items() if found]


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
        lambda request: static("admin-extra/alerts.css"),
        lambda request: static("admin-extra/books.css"),
        lambda request: static("admin-extra/cash.css"),
        lambda request: static("admin-extra/delivery.css"),
        lambda request: static("admin-extra/table-form.css"),
    ],
    "SIDEBAR": {"navigation": _navigation},
}
