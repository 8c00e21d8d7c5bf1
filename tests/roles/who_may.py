"""Who may use each address. Everyone else must be refused. Names in braces come from `scene`.

The administrator may do whatever any staff role may. A new route needs a line here; a new admin list, one in RECORDS.
"""

from typing import NamedTuple

NOBODY = set()
PLAYER, DEALER, CASHIER, MANAGER = {"player"}, {"dealer"}, {"cashier"}, {"manager"}
FINANCE, AUDITOR, COMPLIANCE, ADMIN = {"finance"}, {"auditor"}, {"compliance"}, {"admin"}
OFFICE = MANAGER | FINANCE | AUDITOR | COMPLIANCE
STAFF = OFFICE | DEALER | CASHIER | ADMIN
SIGNED_IN = STAFF | PLAYER
ANYONE = SIGNED_IN | {"anonymous"}
PARTNER = {"partner"}
"""A partner has only a token, so it is tried on the API alone."""


class Door(NamedTuple):
    method: str
    path: str
    who: set
    body: dict
    stores: bool
    """Whether it must change something for those who may, which shows that the others sent a real request."""


def get(path, who):
    return Door("GET", path, who | ADMIN if who & STAFF else who, {}, False)


def post(path, who, stores=True, **body):
    return Door("POST", path, who | ADMIN if who & STAFF else who, body, stores)


def put(path, who, **body):
    return post(path, who, **body)._replace(method="PUT")


def form(path, who, **body):
    return [get(path, who), post(path, who, **body)]


RECORDS = {
    "accounts/approval": OFFICE,
    "accounts/auditevent": OFFICE,
    "accounts/brand": ADMIN,
    "accounts/cashmovement": OFFICE | CASHIER,
    "accounts/closedday": OFFICE,
    "accounts/drawer": OFFICE | CASHIER,
    "accounts/drawerentry": OFFICE | CASHIER,
    "accounts/entry": OFFICE | CASHIER,
    "accounts/house": OFFICE | CASHIER,
    "accounts/playerimport": OFFICE,
    "accounts/reconciliation": OFFICE,
    "accounts/outgoingmail": ADMIN,
    "accounts/tier": MANAGER | COMPLIANCE,
    "accounts/user": ADMIN,
    "accounts/wallet": OFFICE | CASHIER,
    "baccarat/bet": OFFICE,
    "baccarat/round": OFFICE | DEALER,
    "baccarat/ruleset": OFFICE | DEALER,
    "baccarat/session": OFFICE,
    "baccarat/shoe": OFFICE | DEALER,
    "baccarat/signon": OFFICE,
    "baccarat/table": OFFICE | DEALER,
    "delivery/delivery": FINANCE | AUDITOR,
    "delivery/schedule": FINANCE | AUDITOR,
    "reports/report": FINANCE | AUDITOR | MANAGER,  # A manager sees only revenue.
    "packs/signoff": OFFICE,
    "partners/partner": OFFICE,
    "partners/transfer": OFFICE,
    "partners/webhookdelivery": ADMIN,
    "risk/alert": COMPLIANCE | MANAGER,  # The scene's first is about play.
}
"""Who reads each admin list and its records. Nobody adds, changes or deletes one, except as ADMIN_PAGES says."""

_WHY = {"reason": "A reason"}
_CASH = {"amount": "10", "reference": "R1", **_WHY}
_SLIP = {"bet-banker": "10", "rules_version": "1"}
_REPORT = {"kind": "sessions", "format": "csv"}
_THRESHOLDS = {"approval_threshold": "5", "large_win_threshold": "5", **_WHY}
_PASSWORD = "Quite another phrase"
_WAYS_IN = """signup inactive confirm-email confirm-email/no-key 2fa/authenticate password/reset password/reset/done
    password/reset/key/1-no-key password/reset/key/done terms""".split()  # noqa: SIM905
_OWN_LOGIN = """email reauthenticate password/change password/set 2fa 2fa/reauthenticate 2fa/totp/activate
    2fa/recovery-codes/generate""".split()  # noqa: SIM905

PAGES = [
    get("", ANYONE),
    get("healthz", ANYONE),
    get("livez", ANYONE),
    get("metrics", NOBODY),
    get("launch/no-secret/", NOBODY),
    get("accounts/login/", ANYONE),
    get("accounts/invitation/no-key/", ANYONE),
    *(get(f"accounts/{page}/", ANYONE) for page in _WAYS_IN),
    *(get(f"accounts/{page}/", SIGNED_IN) for page in _OWN_LOGIN),
    # Nobody in the cast has an authenticator.
    get("accounts/2fa/totp/deactivate/", NOBODY),
    get("accounts/2fa/recovery-codes/", NOBODY),
    get("accounts/2fa/recovery-codes/download/", NOBODY),
    post("accounts/logout/", SIGNED_IN, stores=False),
    post("preferences/", SIGNED_IN, stores=False, speed="turbo", key=[]),  # It takes no key.
    post("language/", ANYONE, stores=False, language="en", key=[]),
    get("language/zh-hans/catalogue.js", ANYONE),
    get("manifest.webmanifest", ANYONE),
    get("house/accent-1e90ff.css", ANYONE),
    get("house/0/favicon.png", ANYONE),
    get("terms/", ANYONE),
    get("terms/1/", ANYONE),
    get("lobby/events/", ANYONE),
    get("lobby/cards/", ANYONE),
    get("multi/", SIGNED_IN),
    post("multi/tables/", SIGNED_IN, stores=False, tables="studio"),
    post("multi/leave/", SIGNED_IN, stores=False, shown="studio"),
    post("tables/studio/favourite/", SIGNED_IN, stores=False, favourite="on"),
    post("tables/signature/switch/", SIGNED_IN, stores=False, to="studio"),
    get("tables/studio/tile/", SIGNED_IN),
    get("tables/studio/tile/events/", SIGNED_IN),
    get("live/events/?watch=/lobby/events/", ANYONE),
    get("tables/signature/pulse/", SIGNED_IN),
    get("tables/signature/", SIGNED_IN),
    get("tables/signature/state/", SIGNED_IN),
    post("tables/signature/play/", PLAYER, commitment="{commitment}", **_SLIP),
    post("tables/signature/client-seed/", PLAYER, client_seed="mine"),
    post("tables/signature/leave/", SIGNED_IN, stores=False),
    post("tables/super-six/leave-others/", PLAYER),
    *form("reality-check/", PLAYER, stores=False),
    get("tables/signature/history/", PLAYER),
    get("tables/super-six/shoe-before/{shared_shoe}/", SIGNED_IN),
    get("tables/main-floor/", SIGNED_IN),
    get("tables/main-floor/own/", SIGNED_IN),
    get("tables/main-floor/events/", SIGNED_IN),
    post("tables/main-floor/bets/", PLAYER, round="{shared}", commitment="{shared_commitment}", **_SLIP),
    post("tables/main-floor/take-back/", PLAYER, round="{shared}"),
    post("tables/squeezed/squeeze/", PLAYER, round="{squeezing}", place="0", peel="50"),
    get("tables/main-floor/scoreboard/", ANYONE),
    get("tables/main-floor/scoreboard/events/", ANYONE),
    get("tables/studio/console/", DEALER),
    get("tables/studio/console/state/", DEALER),
    get("tables/studio/console/events/", DEALER),
    post("tables/studio/console/sign-on/", DEALER),
    post("tables/dealing/console/sign-off/", DEALER, stores=False),
    post("tables/studio/console/close/", DEALER, round="{open}"),
    post("tables/studio/console/void/", DEALER, round="{open}", **_WHY),
    post("tables/studio/console/void/", ADMIN, round="{played}", **_WHY),
    post("tables/studio/console/withdraw/", ADMIN, approval="{void_approval}"),
    get("history/", PLAYER),
    get("history/{played}/", PLAYER),
    get("history/{rivals_round}/", NOBODY),
    get("shoes/", SIGNED_IN),
    get("shoes/{ended_shoe}/", PLAYER | DEALER | OFFICE),
    get("shoes/{ended_shoe}/proof/", PLAYER | DEALER | OFFICE),
    get("shoes/{rivals_shoe}/proof/", DEALER | OFFICE),
    *form("account/tokens/", SIGNED_IN, stores=False, name="Bot"),  # It asks for the password first.
    post("account/tokens/{token}/revoke/", PLAYER),
    get("account/", SIGNED_IN),
    get("account/data/", PLAYER),
    get("account/data.json", PLAYER),
    get("account/limits/", PLAYER),
    post("account/limits/daily_wager/", PLAYER, value="50"),
    *form("account/reality-check/", PLAYER, minutes="30"),
    get("account/break/", PLAYER),
    *form("account/break/confirm/?days=184", PLAYER, understood="on"),
    get("wallet/", PLAYER),
    get("wallet/statement.csv", PLAYER),
    post("wallet/withdrawals/", PLAYER, amount="10"),
    post("wallet/withdrawals/{withdrawal}/cancel/", PLAYER),
]

API = [
    get("api/v1/schema/", ANYONE | PARTNER),
    get("api/v1/tables/", SIGNED_IN),
    get("api/v1/tables/signature/", SIGNED_IN),
    post("api/v1/tables/signature/play/", PLAYER, bets={"banker": "10"}),
    post("api/v1/tables/signature/shoe/", PLAYER, client_seed="mine"),
    post("api/v1/tables/signature/leave/", PLAYER),
    post("api/v1/tables/studio/sign-on/", DEALER),
    post("api/v1/tables/dealing/sign-off/", DEALER, stores=False),
    post("api/v1/tables/idle/new-shoe/", DEALER),
    post("api/v1/tables/studio/open/", DEALER, stores=False),
    get("api/v1/rounds/", PLAYER),
    get("api/v1/rounds/{played}/", PLAYER | DEALER | OFFICE),
    get("api/v1/rounds/{rivals_round}/", DEALER | OFFICE),
    post("api/v1/rounds/{shared}/bets/", PLAYER, bets={"banker": "10"}),
    post("api/v1/rounds/{shared}/take-back/", PLAYER),
    post("api/v1/rounds/{squeezing}/squeeze/", PLAYER, place=0, peel=50),
    post("api/v1/rounds/{open}/close/", DEALER),
    post("api/v1/rounds/{open}/cut-card/", DEALER),
    post("api/v1/rounds/{closed}/cards/", DEALER, cards=["4s", "Kd", "5h", "Kc"]),
    post("api/v1/rounds/{closed}/void/", DEALER | MANAGER, **_WHY),
    post("api/v1/rounds/{played}/void/", MANAGER, **_WHY),
    post("api/v1/rounds/{misread}/correct/", MANAGER, cards=["4s", "4d", "4h", "4c"], **_WHY),
    get("api/v1/shoes/{ended_shoe}/", PLAYER | DEALER | OFFICE),
    get("api/v1/shoes/{ended_shoe}/proof/", PLAYER | DEALER | OFFICE),
    get("api/v1/wallet/", PLAYER),
    get("api/v1/reality-check/", PLAYER),
    put("api/v1/reality-check/", PLAYER, minutes=30),
    post("api/v1/reality-check/acknowledge/", PLAYER, stores=False),
    get("api/v1/statement/", PLAYER),
    get("api/v1/limits/", PLAYER),
    put("api/v1/limits/", PLAYER, daily_wager="50.00"),
    post("api/v1/limits/monthly_wager/confirm/", PLAYER),
    post("api/v1/limits/monthly_wager/cancel/", PLAYER),
    *form("api/v1/exclusions/", PLAYER, days=183),
    *form("api/v1/withdrawals/", PLAYER, amount="10"),
    post("api/v1/withdrawals/{withdrawal}/cancel/", PLAYER),
    post("api/v1/withdrawals/{rivals_withdrawal}/cancel/", NOBODY),
    post("api/v1/players/player1/deposits/", CASHIER, amount="10", tender="cash", reference="R1"),
    get("api/v1/alerts/", COMPLIANCE | MANAGER),
    get("api/v1/approvals/", OFFICE),
    post("api/v1/approvals/{cash_approval}/approve/", MANAGER | FINANCE),
    post("api/v1/approvals/{void_approval}/approve/", MANAGER | FINANCE),
    post("api/v1/approvals/{void_approval}/decline/", MANAGER | FINANCE, **_WHY),
    get("api/v1/reports/", RECORDS["reports/report"]),
    post("api/v1/reports/", FINANCE, **{"from": "{today}", "to": "{today}"}, **_REPORT),
    get("api/v1/reports/{report}/", FINANCE | AUDITOR),
    get("api/v1/reports/{report}/download/", FINANCE | AUDITOR),
    post("api/v1/reports/{failed_report}/retry/", FINANCE),
    get("api/v1/partner/", PARTNER),
    post("api/v1/partner/launches/", PARTNER, player="ext-1", table="signature"),
    post("api/v1/partner/launches/", NOBODY, player="rivals"),
    get("api/v1/partner/events/", PARTNER),
    get("api/v1/partner/players/ext-1/", PARTNER),
    get("api/v1/partner/players/rivals/", NOBODY),
    put("api/v1/partner/players/ext-2/", PARTNER, date_of_birth="1980-01-31"),
    get("api/v1/partner/players/ext-1/limits/", PARTNER),
    put("api/v1/partner/players/ext-1/limits/", PARTNER, daily_wager="50.00"),
    post("api/v1/partner/players/ext-1/limits/monthly_wager/confirm/", PARTNER),
    post("api/v1/partner/players/ext-1/exclusions/", PARTNER, days=183),
    post("api/v1/partner/players/rivals/exclusions/", NOBODY, days=183),
    *form("api/v1/partner/transfers/", PARTNER, id="t-2", player="ext-1", direction="in", amount="10"),
    post("api/v1/partner/transfers/", NOBODY, id="t-2", player="rivals", direction="out", amount="10"),
    get("api/v1/partner/statement/?from={today}&to={today}", PARTNER),
    get("api/v1/partner/transfers/t-1/", PARTNER),
    get("api/v1/partner/transfers/rivals/", NOBODY),
]

ADMIN_PAGES = [
    get("admin/", STAFF),
    get("admin/login/", ANYONE),
    post("admin/logout/", STAFF, stores=False),
    get("admin/password_change/", STAFF),
    get("admin/password_change/done/", STAFF),
    get("admin/jsi18n/", STAFF),
    get("admin/search/?s=round", STAFF),
    get("admin/autocomplete/?app_label=baccarat&model_name=bet&field_name=player", NOBODY),
    get("admin/baccarat/", OFFICE | DEALER),
    get("admin/no-such-page/", NOBODY),
    get("admin/r/{user_type}/{player}/", NOBODY),
    get("admin/floor/refresh/", STAFF),
    get("admin/floor/shoes/", OFFICE),
    get("admin/floor/shifts/", OFFICE | DEALER),
    post("admin/floor/shifts/", MANAGER, name1="All day", start1="06:00", **_WHY),
    *form("admin/baccarat/signon/{baccarat_signon}/sign_off/", MANAGER, **_WHY),
    get("admin/revenue/", MANAGER | FINANCE | AUDITOR),
    get("admin/revenue/bets/", MANAGER | FINANCE | AUDITOR),
    get("admin/revenue/tax/", MANAGER | FINANCE | AUDITOR),
    post("admin/revenue/tax/", FINANCE, stores=False),
    get("admin/journal/partners/", MANAGER | FINANCE | AUDITOR),
    get("admin/journal/codes/", FINANCE | AUDITOR),
    post("admin/journal/codes/", FINANCE, stores=False),
    get("admin/risk/", COMPLIANCE | MANAGER),
    *form("admin/risk/alert/thresholds/", COMPLIANCE, stores=False),
    get("admin/risk/alert/{money_alert}/change/", COMPLIANCE),
    *form("admin/risk/alert/{money_alert}/note/", COMPLIANCE, text="A note"),
    *form("admin/risk/alert/{risk_alert}/note/", COMPLIANCE | MANAGER, text="A note"),
    *form("admin/risk/alert/{risk_alert}/take/", COMPLIANCE),
    *form("admin/risk/alert/{risk_alert}/assign/", COMPLIANCE, owner="{officer}"),
    *form("admin/risk/alert/{risk_alert}/decide/", COMPLIANCE, decision="cleared", **_WHY),
    *form("admin/floor/stop/", MANAGER, **_WHY),
    *form("admin/floor/resume/", MANAGER, stores=False, **_WHY),
    *form("admin/floor/tables/{baccarat_table}/stop/", MANAGER, **_WHY),
    *form("admin/floor/tables/{paused}/resume/", MANAGER, **_WHY),
    get("admin/accounts/auditevent/export/", OFFICE),
    get("admin/accounts/cashmovement/queue/", OFFICE | CASHIER),
    *form("admin/accounts/cashmovement/{withdrawal}/pay/", CASHIER, reference="R2"),
    *form("admin/accounts/cashmovement/{withdrawal}/decline/", CASHIER, **_WHY),
    *form("admin/accounts/cashmovement/{approved_withdrawal}/hand_over/", CASHIER),
    get("admin/accounts/cashmovement/{withdrawal}/receipt/", RECORDS["accounts/cashmovement"]),
    *form("admin/accounts/drawer/open/", CASHIER, opening_float="100"),
    get("admin/accounts/drawer/{accounts_drawer}/slip/", RECORDS["accounts/drawer"]),
    *form("admin/accounts/drawer/{accounts_drawer}/sign_off/", MANAGER | FINANCE, **_WHY),
    # The drawer is another cashier's.
    *form("admin/accounts/drawer/{open_drawer}/close/", MANAGER | FINANCE, counted="100"),
    *form("admin/accounts/drawer/{open_drawer}/fill/", MANAGER | FINANCE, amount="10", **_WHY),
    *form("admin/accounts/drawer/{open_drawer}/return/", MANAGER | FINANCE, amount="10", **_WHY),
    *form("admin/accounts/house/1/thresholds/", FINANCE, **_THRESHOLDS),
    *form("admin/accounts/house/1/admission/", MANAGER, verify_withdrawals="on", **_WHY),
    *form("admin/accounts/house/1/switches/", MANAGER, min_round_seconds="5", **_WHY),
    *form("admin/accounts/brand/1/details/", ADMIN, name="Lotus", **_WHY),
    *form("admin/accounts/brand/1/logo/", ADMIN, remove="on", **_WHY),
    *form("admin/accounts/brand/1/terms/", ADMIN, en="New terms", **_WHY),
    *form("admin/accounts/playerimport/add/", ADMIN, stores=False),  # It needs a file.
    *form("admin/accounts/playerimport/{draft_import}/columns/", ADMIN),
    *form("admin/accounts/playerimport/{draft_import}/ask/", ADMIN, **_WHY),
    *form("admin/accounts/playerimport/{draft_import}/discard/", ADMIN),
    *form("admin/accounts/playerimport/{draft_import}/errors/", ADMIN, stores=False),
    *form(
        "admin/accounts/playerimport/{draft_import}/progress/", RECORDS["accounts/playerimport"], stores=False
    ),
    *form("admin/accounts/reconciliation/add/", FINANCE),
    get("admin/packs/signoff/add/", FINANCE),
    post("admin/packs/signoff/add/", FINANCE, stores=False),
    post("admin/accounts/approval/{cash_approval}/approve/", MANAGER | FINANCE),
    *form("admin/accounts/approval/{void_approval}/approve/", MANAGER | FINANCE),
    *form("admin/accounts/approval/{void_approval}/decline/", MANAGER | FINANCE, **_WHY),
    *form(
        "admin/accounts/user/add/",
        ADMIN,
        username="new",
        role="admin",
        password1=_PASSWORD,
        password2=_PASSWORD,
    ),
    post("admin/accounts/user/{accounts_user}/change/", ADMIN, role="player"),
    *form("admin/accounts/user/{player}/password/", ADMIN, new_password1=_PASSWORD, new_password2=_PASSWORD),
    *form("admin/accounts/user/{player}/reset_two_factor/", ADMIN, stores=False, **_WHY),
    *form("admin/accounts/wallet/{player}/deposit/", CASHIER, **_CASH),
    *form("admin/accounts/wallet/{player}/pay_out/", CASHIER, **_CASH),
    *form("admin/accounts/wallet/{player}/adjust/", CASHIER, **_CASH),
    *form("admin/accounts/wallet/{player}/limits/", MANAGER, daily_loss="50", **_WHY),
    *form("admin/accounts/wallet/{player}/break/", MANAGER, days="7", understood="on", **_WHY),
    *form("admin/accounts/user/{invited}/invite/", ADMIN),
    *form("admin/accounts/tier/add/", MANAGER, name="Jade", rank="9"),
    post("admin/accounts/tier/{accounts_tier}/change/", MANAGER, stores=False),
    *form("admin/accounts/wallet/{player}/details/", MANAGER | COMPLIANCE, legal_name="A Name"),
    *form("admin/accounts/wallet/{player}/verification/", MANAGER | COMPLIANCE, verification="pending"),
    *form("admin/accounts/tier/{accounts_tier}/maximums/", MANAGER, hands="9000", **_WHY),
    *form("admin/accounts/wallet/{player}/maximums/", MANAGER, hands="9000", **_WHY),
    *form("admin/accounts/wallet/{player}/tier/", MANAGER, tier="{accounts_tier}"),
    *form("admin/accounts/wallet/{player}/tags/", MANAGER | COMPLIANCE, tags="regular"),
    *form("admin/accounts/wallet/{player}/note/", MANAGER | COMPLIANCE, text="A note"),
    *form("admin/accounts/wallet/{invited}/invite/", MANAGER),
    *form("admin/accounts/wallet/{player}/export/", COMPLIANCE),
    *form("admin/accounts/wallet/{newcomer}/close/", MANAGER | COMPLIANCE, **_WHY),
    *form("admin/accounts/wallet/{departed}/reopen/", MANAGER | COMPLIANCE, **_WHY),
    *form("admin/accounts/wallet/{departed}/erase/", COMPLIANCE, username="departed", **_WHY),
    *form("admin/accounts/wallet/{player}/block/", MANAGER, **_WHY),
    *form("admin/accounts/wallet/{blocked_tester}/unblock/", MANAGER, **_WHY),
    *form("admin/accounts/wallet/{newcomer}/flag/", MANAGER, **_WHY),
    *form("admin/accounts/wallet/{blocked_tester}/unflag/", MANAGER, **_WHY),
    get("admin/baccarat/round/find/?number={played}", OFFICE | DEALER),
    *form("admin/baccarat/round/{played}/void/", MANAGER, **_WHY),
    *form(
        "admin/baccarat/round/{misread}/correct/",
        MANAGER,
        player="4s 4h",
        banker="4d 4c",
        shown="4s Kd 5h Kc to 4s 4d 4h 4c",
        **_WHY,
    ),
    *form("admin/baccarat/shoe/{shared_shoe}/end/", MANAGER, **_WHY),
    *form("admin/baccarat/table/add/", MANAGER, stores=False),
    post("admin/baccarat/table/{baccarat_table}/change/", MANAGER, stores=False),
    *form("admin/baccarat/table/preview/", MANAGER, stores=False),
    *form("admin/delivery/delivery/{delivery_delivery}/send/", FINANCE, recipients="{reader}"),
    *form("admin/delivery/delivery/{delivery_delivery}/dismiss/", FINANCE, **_WHY),
    *form(
        "admin/delivery/schedule/add/",
        FINANCE,
        name="Seal",
        frequency="daily",
        format="csv",
        csv_style="comma",
        recipients="{reader}",
    ),
    post("admin/delivery/schedule/{delivery_schedule}/change/", FINANCE, stores=False),
    *form("admin/delivery/schedule/{delivery_schedule}/pause/", FINANCE, **_WHY),
    *form("admin/delivery/schedule/{paused_schedule}/resume/", FINANCE),
    *(
        get(f"admin/reports/report/{{reports_report}}/{page}/", FINANCE | AUDITOR)
        for page in ("change", "history")
    ),
    *form("admin/partners/webhookdelivery/{partners_webhookdelivery}/send/", ADMIN),
    *form("admin/partners/webhookdelivery/{partners_webhookdelivery}/send_all/", ADMIN),
    *form("admin/partners/partner/add/", ADMIN, name="Another"),
    post("admin/partners/partner/{partners_partner}/change/", ADMIN, daily_cap="5"),
    *form("admin/partners/partner/{partners_partner}/new_token/", ADMIN),
    *form("admin/partners/partner/{partners_partner}/revoke_token/", ADMIN, token="{partner_token}", **_WHY),
    *form("admin/partners/partner/{partners_partner}/show_secret/", ADMIN),
    *form("admin/partners/partner/{partners_partner}/replace_secret/", ADMIN, **_WHY),
    get("admin/reports/report/add/", FINANCE | MANAGER),
    post("admin/reports/report/add/", FINANCE, first_day="{today}", last_day="{today}", **_REPORT),
    get("admin/reports/report/{report}/progress/", FINANCE | AUDITOR),
    get("admin/reports/report/{report}/download/", FINANCE | AUDITOR),
    post("admin/reports/report/{reports_report}/change/", FINANCE | AUDITOR, stores=False),
    post("admin/reports/report/{failed_report}/retry/", FINANCE),
]


def _record_pages():
    listed = {(door.method, door.path) for door in ADMIN_PAGES}
    for name, readers in RECORDS.items():
        record = f"admin/{name}/{{{name.replace('/', '_')}}}/"
        doors = [
            *(get(path, readers) for path in (f"admin/{name}/", f"{record}change/", f"{record}history/")),
            get(record, STAFF),  # Only a redirect to its page.
            post(f"admin/{name}/add/", NOBODY),
            post(f"{record}change/", NOBODY),
            post(f"{record}delete/", NOBODY, post="yes"),
        ]
        yield from (door for door in doors if (door.method, door.path) not in listed)


DOORS = [*PAGES, *API, *ADMIN_PAGES, *_record_pages()]
